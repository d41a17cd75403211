# The shipped tagger. project.yml sets each stage's number of steps.
seed: 0
network: {width: 192, hidden: 128, depth: 2}
# `shares` are each corpus's shares of the windows.
stages:
  abstracts:
    rate: 0.003
    shares: {abstracts: 1.0}
  teachers:
    rate: 0.003
    shares: {articles: 0.45, copies: 0.3, abstracts: 0.25}
    longer_on_all: 1.25
  students:
    rate: 0.003
    shares: {articles: 0.2, copies: 0.15, abstracts: 0.2, text: 0.45}
    # That tagger has all five teachers' text to learn from.
    longer_on_all: 2.5
