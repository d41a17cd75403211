import numpy  # noqa: F401  (loads the library that is limited)
from threadpoolctl import threadpool_info, threadpool_limits

from chemid_spacy.lexicon.blas import one_blas_thread


def limits():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_the_users_limit_comes_back_though_two_threads_leave_out_of_order():
    with threadpool_limits(2, "blas"):
        before, first, second = limits(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert not before or 1 in limits()
        second.__exit__(None, None, None)
        assert limits() == before
