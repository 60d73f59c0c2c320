"""Half a year in the life of a made-up company, and its next change."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from headwater.demo.jira.history.company import COMMENTS, DEPARTMENTS, PEOPLE, invent
from headwater.demo.jira.history.team import DAY, HOUR, NEXT_STATUS, Team
from headwater.demo.jira.model import STANDARD, Issue
from headwater.demo.jira.site import Site

_WEEKS = 26  # one to fill the backlog, twelve sprints, and half of the thirteenth
_A_MONDAY = 4 * DAY  # 1970-01-05
_OPENING, _HOURS = 15 * HOUR, 8  # in UTC: the company is in Chicago


def populate(site: Site, seed: int = 0, count: int = 1500) -> None:
    """Makes `count` issues. The history ends with last week, so that one seed gives the same
    figures on any day."""
    rng = Random(seed)
    since_start = (site.clock() - _A_MONDAY) % (7 * DAY) + _WEEKS * 7 * DAY
    workdays = [day for day in range(_WEEKS * 7) if day % 7 < 5]
    arrivals = Counter(rng.choices(workdays, [2 if day < 7 else 1 for day in workdays], k=count))
    with site.lock:
        for name in PEOPLE:
            site.add_user(name)
        teams = [Team(site, key, rng) for key in DEPARTMENTS]
        shares = [department.share for department in DEPARTMENTS.values()]
        for day in workdays:
            morning = since_start - day * DAY - _OPENING  # as an age
            jobs: list[Callable[[float], None]] = []
            for team in teams:
                if day % 14 == 7:
                    team.plan(morning + HOUR)
                if day % 28 == 21:
                    team.release(morning)
                jobs += (partial(team.work, issue) for issue in team.taken_up())
            jobs += (team.receive for team in rng.choices(teams, shares, k=arrivals[day]))
            rng.shuffle(jobs)
            for number, job in enumerate(jobs):
                job(morning - (number + rng.random()) * _HOURS * HOUR / len(jobs))


def churn(site: Site, rng: Random) -> Issue:
    """Makes one change, and returns the issue that it touched."""
    with site.lock:
        keys, roll = list(site.projects) or list(DEPARTMENTS), rng.random()
        unfinished = [issue for issue in site.issues.values() if issue.status in NEXT_STATUS]
        if roll < 0.2 or not unfinished:
            key = rng.choice(keys)
            return site.add(key, **invent(key, rng))
        issue, anyone = rng.choice(unfinished), rng.choice(PEOPLE)
        owner = issue.assignee or anyone
        if roll < 0.22:
            site.delete(issue)
        elif roll < 0.25 and len(keys) > 1 and issue.level == STANDARD:
            site.edit(issue, project=rng.choice([key for key in keys if key != issue.project]))
        elif roll < 0.45:
            site.comment(issue, rng.choice(COMMENTS), author=anyone)
        elif roll < 0.65 and issue.status != "To Do":
            site.log_work(issue, rng.randint(1, 12) * 1800, author=owner)
        else:
            status = rng.choice(NEXT_STATUS[issue.status])
            site.edit(issue, author=owner, status=status, assignee=owner)
        return issue
