"""English words that are too common to name anything when they turn up in a sentence."""

_COMMON = """
    about account action admin agent all app archive area art baby back bank base bill blog board book box brand budget
    build business call car card care career case change chat check child city class client club code community company
    content core cost course daily data day deal demo design dev diet doc draft dream email event exam family farm
    feature file film finance fitness flat food friend fun game garden general gift goal group growth guide gym habit
    health help hobby holiday home house idea inbox job journal kid kitchen lab language launch learn learning legal
    letter library life list log mail main market marketing meal media meeting memory misc mobile money move movie music
    new news next note office old order other paper party people personal pet phone photo plan platform play podcast
    post product program project read reading recipe report research review room run running sale school server service
    shop shopping side site social software sport start store story study support system talk task tax team test thing
    time tool trade training travel trip video web website wedding week work world write writing year
"""
_COMMON_WORDS = frozenset(_COMMON.split())


def is_common_word(word: str) -> bool:
    lowered = word.casefold()
    return (len(lowered) < 3 and lowered.isascii()) or not _COMMON_WORDS.isdisjoint(
        (lowered, lowered.removesuffix("s"), lowered.removesuffix("es"))
    )
