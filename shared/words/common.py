"""Lists of everyday English words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words(
    """a about above across after again against al all almost along already also although always am among an and
    another any are around as at be because been before being below between both but by can cannot could did do does
    doing done down due during e.g each either else especially et etc even ever every few for from further had has
    have having he hence her here hers herself him himself his how however i i.e if in into is it its itself just
    less many may me might more moreover most mostly much must my neither no nor not now of off often on once only
    onto or other others otherwise our ours out over own per perhaps quite rather same several shall she should since
    so some still such than that the their theirs them themselves then there thereby therefore these they this those
    though through throughout thus to together too toward towards under until up upon us very via was we well were
    what when where whereas whether which while who whom whose why will with within without would yet you your"""
)

# In capitals these are other words: WHO, ALL, AIDS, vitamin A.
CASE_SENSITIVE = STOP_WORDS | _words(
    """act add age aid aids arm art bad base best big cap care cast clock cold end fast fat fit gap go great hit hot
    impact large last lead light live map mass men met mice net new one pain pet pin red rest rise sad set sex short
    simple sleep small smart son spin star start step ten time tip top trap two type use wave"""
)
