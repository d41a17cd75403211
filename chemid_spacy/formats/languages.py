"""A language's English name, from the codes that databases and XML give it."""

import re

ENGLISH = "English"
# Those that MEDLINE indexes most, with their codes of ISO 639-1, 639-2/B and 639-2/T.
_LANGUAGES = """
Afrikaans af afr, Arabic ar ara, Bosnian bs bos, Bulgarian bg bul, Catalan ca cat,
Chinese zh chi zho, Croatian hr hrv, Czech cs cze ces, Danish da dan, Dutch nl dut nld,
English en eng, Estonian et est, Finnish fi fin, French fr fre fra, Georgian ka geo kat,
German de ger deu, Greek el gre ell, Hebrew he heb, Hindi hi hin, Hungarian hu hun,
Icelandic is ice isl, Indonesian id ind, Italian it ita, Japanese ja jpn, Korean ko kor,
Latin la lat, Latvian lv lav, Lithuanian lt lit, Macedonian mk mac mkd, Malay ms may msa,
Norwegian no nb nor, Persian fa per fas, Polish pl pol, Portuguese pt por, Romanian ro rum ron,
Russian ru rus, Serbian sr srp, Slovak sk slo slk, Slovenian sl slv, Spanish es spa,
Swedish sv swe, Thai th tha, Turkish tr tur, Ukrainian uk ukr, Vietnamese vi vie
"""
_NAMES = {
    spelling.casefold(): spellings[0]
    for spellings in map(str.split, _LANGUAGES.split(","))
    for spelling in spellings
}
_REGION = re.compile(r"[-_].*")


def language_name(stated: str) -> str:
    """`eng`, `en-GB` and `ENGLISH` are all "English". An unknown one stays as it is."""
    return _NAMES.get(_REGION.sub("", stated.strip(" .\n").casefold()), stated)


def is_foreign(stated: str | None) -> bool:
    """Only a language that is known to be another: `und` and `mul` may well be English."""
    return _NAMES.get(language_name(stated or "").casefold(), ENGLISH) != ENGLISH
