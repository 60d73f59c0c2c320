"""A made-up company: its teams, and what they write."""

from random import Random
from typing import Any, NamedTuple

from headwater.demo.jira.directory import PRIORITIES


class Department(NamedTuple):
    name: str
    share: int  # of all issues
    board: str | None  # its type
    people: tuple[str, ...]
    topics: dict[str, str]  # what its issues are about, by component


DEPARTMENTS = {
    "ENG": Department(
        "Engineering",
        30,
        "scrum",
        ("ada", "bo", "cy", "dee", "max", "nia"),
        {
            "Billing": "the billing service",
            "Search": "order search",
            "API": "the public API",
            "Webhooks": "webhook delivery",
        },
    ),
    "OPS": Department(
        "Operations",
        20,
        "kanban",
        ("eli", "fay", "oz"),
        {
            "Backups": "nightly backups",
            "Builds": "the build queue",
            "Logging": "log shipping",
            "Database": "database failover",
        },
    ),
    "WEB": Department(
        "Website",
        18,
        "scrum",
        ("gus", "hal", "pia", "rex"),
        {
            "Checkout": "the checkout page",
            "Pricing": "the pricing table",
            "Accounts": "the sign-up form",
        },
    ),
    "SUP": Department(
        "Support",
        20,
        None,
        ("ivy", "jo"),
        {"Invoices": "invoice export", "Accounts": "password reset", "Refunds": "the refund form"},
    ),
    "MOB": Department(
        "Mobile App",
        12,
        "simple",
        ("kit", "lou", "sam"),
        {"Offline": "offline mode", "Push": "push notifications", "Scanner": "the barcode scanner"},
    ),
}
PEOPLE = tuple(name for department in DEPARTMENTS.values() for name in department.people)
POINTS = (1.0, 2.0, 2.0, 3.0, 3.0, 3.0, 5.0, 5.0, 8.0)
STEPS = ("Write the tests", "Update the manual", "Migrate the old data", "Review the design")
_SUMMARIES = {
    "Bug": ("Timeout in {} {}", "Wrong totals in {} {}", "Crash in {} {}", "Duplicates in {} {}"),
    "Story": ("Simplify {} {}", "Add an audit trail to {} {}", "Show progress in {} {}"),
    "Task": ("Add alerts for {} {}", "Document {} {}", "Load-test {} {}", "Speed up {} {}"),
    "Epic": ("Rebuild {} {}", "Scale {} {}"),
}
_SETTINGS = (
    "for large accounts",
    "in the EU region",
    "on slow connections",
    "for trial users",
    "at month end",
    "on staging",
    "for resellers",
)
_BUG_REPORT = (
    "## Steps\n\n- Sign in with a sample account\n- Use {topic} {setting}\n- Wait a minute\n\n"
    "It **fails about one time in {number}**. The log says:\n\n"
    "```text\nERROR request gave up after {number} attempts\n```"
)
_PROPOSAL = (
    "People rely on {topic} {setting}, and it has come up {number} times this quarter. See the "
    "[design notes](https://example.com/notes/{number}).\n\n## Done when\n\n"
    "- It ships behind `flag_{number}`\n- The dashboard shows **no new errors** for a week"
)
COMMENTS = (
    "I can reproduce this on staging.",
    "A fix is up for review: [change](https://example.com/changes).",
    "This is **blocked** until the next release.",
    "Raising `pool_size` helps, but it is no cure.",
    "Another customer asked about this today.",
    "Checked with the sample data. Looks right now.",
)
_LABELS = ("backend", "frontend", "customer", "performance", "security", "tech-debt")


def invent(project: str, rng: Random) -> dict[str, Any]:
    """The fields of a new issue."""
    department = DEPARTMENTS.get(project, DEPARTMENTS["ENG"])
    [kind] = rng.choices(list(_SUMMARIES), (30, 38, 28, 4 if department.board else 0))
    component, topic = rng.choice(list(department.topics.items()))
    setting, template = rng.choice(_SETTINGS), _BUG_REPORT if kind == "Bug" else _PROPOSAL
    fields: dict[str, Any] = {
        "type": kind,
        "summary": rng.choice(_SUMMARIES[kind]).format(topic, setting),
        "description": template.format(topic=topic, setting=setting, number=rng.randint(2, 20)),
        "priority": rng.choices(PRIORITIES, (1, 4, 10, 4, 1))[0],
        "reporter": rng.choice(PEOPLE),
        "labels": sorted(rng.sample(_LABELS, rng.randint(0, 2))),
        "components": [component],
    }
    if kind == "Bug":
        fields["severity"] = {"value": rng.choice(("Minor", "Major", "Critical"))}
        fields["security"] = "Staff only" if "security" in fields["labels"] else None
    if kind == "Task":
        fields["original_estimate"] = rng.choice((4, 8, 16, 24)) * 3600
    return fields
