"""Judges a list for which no paging was proved: is its one reply all of it, and will it stay so?

| The reply                                         | Verdict                                    |
| Links to a page that does not go on from it       | Refused                                    |
| Says that there is more                           | A doubt. Runs fail until paging is set     |
| Says nothing, though a larger page has more       | Refused                                    |
| Will say when there is more                       | Safe. Runs fail once it does               |
| Says nothing, and takes or looks like a page size | `may_be_cut`, which only a person can tell |
| Says nothing                                      | A doubt                                    |

No `pagination` is written, not even `none`, so that each run looks for signs of more.
"""

from headwater.errors import BrokenReply
from headwater.net.paging_terms import Kind
from headwater.net.signs import as_yaml
from headwater.sources.http.discovery.fields import plain
from headwater.sources.http.discovery.parameters import envelope
from headwater.sources.http.discovery.probe import Answer, Probe
from headwater.sources.http.discovery.sample import Sample
from headwater.sources.http.discovery.turns import Opening

BY_HAND = "write `pagination` by hand, from the API's documentation."
SORT = "add the API's parameter for sorting by ID, or oldest first, to the URL."


def judge(probe: Probe, tiny: Opening | None, *, one_page: bool) -> Sample:
    """`tiny` is a smaller page, if the API takes a size. `one_page` is the user's word."""
    first, count = probe.first, len(probe.first.records)
    gives = f"{first.reply.request} gives {count:,} record{'s' * (count != 1)}"
    if sign := first.signs.of_more(read=count, pages=1):
        if sign.kind is Kind.LINK:
            raise BrokenReply(
                f"{gives}, and links to a page that does not go on where they end, so a run "
                f"would miss some. If the list has no stable order, {SORT} Or else {BY_HAND}"
            )
        probe.doubts.append(
            f"There are more pages, since {sign}, but no request that was tried gave the second. "
            "A run will fail rather than load a part. Set `pagination` from the API's "
            f"documentation, perhaps to {as_yaml(first.signs.pagination(sign))}."
        )
        return Sample({}, [first], whole=False)
    if tiny and len(larger(tiny).records) > count:
        raise BrokenReply(
            f"{gives}, and has more. No way to ask for a second page was found, so a run would "
            "load only a part. If the API has this list in another format, such as JSON, try "
            f"that. Or else {BY_HAND}"
        )
    is_usual_size = count in (10, 15, 20, 25, 30, 40) or count % 50 == 0
    is_usual_size |= str(count) in probe.query.values()
    if _will_tell(first, tiny, trust_total=not is_usual_size):
        probe.findings.append("Paging: none yet. A run will say so if the list outgrows one page.")
    elif one_page:
        probe.findings.append("Paging: none, as you said.")
    elif tiny or is_usual_size:
        why = f"and takes a page size in `{tiny.size_param}`" if tiny else "a usual page size"
        doubt = (
            f"{gives}, {why}. No way to ask for a second page was found, and nothing would "
            f"tell a run that records are missing. If the API has pages, {BY_HAND}"
        )
        return Sample({}, [first], whole=False, may_be_cut=doubt)
    else:
        probe.doubts.append(
            f"The reply has {count:,} record{'s' * (count != 1)}, and no way to ask for more was "
            f"found. If the API has pages, {BY_HAND}"
        )
    return Sample({}, [first], whole=True)


def larger(tiny: Opening) -> Answer:
    """A page with room for one record more than the first had."""
    return tiny.probe.ask({tiny.size_param: len(tiny.probe.first.records) + 1})


def _will_tell(first: Answer, tiny: Opening | None, *, trust_total: bool) -> bool:
    """Whether a reply that is only a part of the list would show it."""
    if tiny:
        return bool(tiny.page.signs.of_more(read=len(tiny.page.records), pages=1))
    if first.signs.first(Kind.MORE, Kind.DONE, Kind.PAGES):
        return True
    if any(plain(name).startswith("next") and not it for name, it in envelope(first.body)):
        return True
    total = first.signs.first(Kind.TOTAL)  # `count` is as often the size of the page
    return trust_total and total is not None and "total" in total.place.lower()
