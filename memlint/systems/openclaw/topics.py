"""Which headings name a topic, and which only a part that any report or diary has."""

import re

from memlint.parse.anchors import loose_title
from memlint.parse.dates import MONTH_NAME
from memlint.patterns import regex

_PARTS = """
    note summary overview context detail status update progress result outcome finding observation insight idea issue
    problem question decision lesson learning learned learnt reflection takeaway highlight review recap plan goal task
    todo action item step next follow up open pending done completed complete accomplished accomplishment blocker
    blocked change changed made created modified file fix fixed log event activity work worked working session
    conversation memory heartbeat check daily day today tomorrow yesterday morning afternoon evening night nightly
    weekly late early end start key main important other misc general current new additional technical reference link
    what why how happened did do i we my our the a an and of for to in on at from with s am pm utc state thing remember
    priority reminder metric stat continued agent claude soul user tool identity
    monday tuesday wednesday thursday friday saturday sunday
    executive introduction intro background abstract purpose objective scope method methodology approach analysis
    assessment evaluation discussion conclusion recommendation recommended suggestion proposal proposed option
    alternative comparison risk mitigation assumption constraint limitation requirement dependency impact cost benefit
    pro con evidence data source citation bibliography appendix attachment glossary content table tl dr tldr bottom line
    verdict rationale reason root cause solution resolution implementation verification validation testing test
    timeline milestone deliverable schedule agenda attendee participant minute meeting report brief briefing digest
    quick final overall high level top critical major minor remaining outstanding future further known lowlight win
    went well wrong improvement challenge concern thought comment feedback need needed required situation setup usage
    rule guideline principle policy process workflow checklist structure configuration config
    example command error warning output input history journal diary entry week month monthly statistic number
    resumo resumen résumé conclusão conclusión contexto próximo passo paso tarefa tarea nota decisões decisiones
    zusammenfassung fazit notizen nächste schritte итоги резюме заметки задачи выводы планы
"""
_PART_WORDS = frozenset(_PARTS.split())
_PART_IN_IDEOGRAPHS = regex("总结|摘要|概述|结论|背景|计划|待办|任务|进展|下一步|今日|明日|反思|记录|まとめ|概要")
_TALLY = regex(r"\b(?:created|completed|made|done|opened|closed|filed|merged|sent|fixed|modified|changed|learned)$")
_OF_ITS_DAY = regex(r"\b(?:today|tonight|this|current)")


def specific_words(heading: str) -> list[str]:
    """The words that say what a heading is about."""
    title = loose_title(heading)
    words = (word for word in title.split() if not re.fullmatch(rf"\d.*|{MONTH_NAME}", word))
    return [
        word
        for word in words
        if _PART_WORDS.isdisjoint({word, word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y"})
        and not _PART_IN_IDEOGRAPHS.search(word)
    ]


def is_topic(heading: str) -> bool:
    """`PRs created` tallies a day, as `Tasks completed` does. `Firings this week` means another week in each note."""
    title = loose_title(heading)
    return bool(specific_words(heading)) and not (_TALLY.search(title) or _OF_ITS_DAY.search(title))
