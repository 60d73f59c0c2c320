"""`pagination`: how to ask for the next page, and how to know the last."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from headwater.settings import Settings, Text

NOTHING_NEW = "nothingNew"


def _ending(value: object) -> object:
    text = str(value).lower().replace("_", "").replace("-", "").replace(" ", "")
    if text == NOTHING_NEW.lower():
        return NOTHING_NEW
    if text.isdecimal() and int(text) in {204, *range(400, 500)} - {401, 408, 429}:
        return int(text)
    if value is not None:
        raise ValueError(
            f"must be {NOTHING_NEW}, or a status that means no more pages, such as 404"
        )
    return None


def _header_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]+", name):
        raise ValueError("must be a header's name alone, such as X-Next-Page")
    return name


HeaderName = Annotated[Text, AfterValidator(_header_name)]


def _path_or_false(value: object) -> object:
    return False if str(value).lower() in ("false", "off") else value


class PageSize(Settings):
    limit_param: Text | None = Field(None, description="The parameter for the page size.")
    limit: int | None = Field(None, ge=1, description="The page size to ask for.")
    place: Literal["query", "body"] | None = Field(
        None,
        alias="in",
        description="Where the parameters go. Default: the body if `body` has the parameter, else "
        "the query.",
    )
    total_field: Annotated[Text | Literal[False] | None, BeforeValidator(_path_or_false)] = Field(
        None,
        description="The field with the total count. Set `false` if the total includes hidden "
        "records. Default: a field or header with a usual name.",
    )
    total_header: HeaderName | None = Field(None, description="The header with the total count.")

    @model_validator(mode="after")
    def _one_total(self) -> Self:
        _not_both(self.total_field is not None, self.total_header, "`totalField` or `totalHeader`")
        return self

    @model_validator(mode="after")
    def _limit_has_both(self) -> Self:
        if (self.limit is None) != (self.limit_param is None):
            raise ValueError("needs `limit` and `limitParam` together, or neither")
        return self


class OnePage(PageSize):
    type: Literal["none"]


class Paging(PageSize):
    has_more_field: Text | None = Field(
        None, description="A field that is true if more pages follow."
    )
    done_field: Text | None = Field(None, description="A field that is true on the last page.")
    end_on: Annotated[int | Literal["nothingNew"] | None, BeforeValidator(_ending)] = Field(
        None, description="The status that the API answers past its last page, or `nothingNew`."
    )

    @model_validator(mode="after")
    def _one_flag(self) -> Self:
        _not_both(self.has_more_field, self.done_field, "`hasMoreField` or `doneField`")
        return self


class TokenPaging(Paging):
    """Each page says where the next one is."""

    next_field: Text | None = Field(
        None, description="The field with the next page's cursor or URL, or with `rel` links."
    )
    next_header: HeaderName | None = Field(
        None, description="The header with that cursor or URL. For `link` the default is Link."
    )

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        _not_both(self.next_field, self.next_header, "`nextField` or `nextHeader`")
        return self


class CursorPaging(TokenPaging):
    type: Literal["cursor"]
    param: Text = Field(description="The parameter for the cursor.")

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if not (self.next_field or self.next_header):
            raise ValueError(
                "needs `nextField` or `nextHeader`, to say where a reply has its cursor"
            )
        return self


class LinkPaging(TokenPaging):
    type: Literal["link"]
    keep_origin: bool = Field(
        False, description="Follow links on the endpoint's host, whatever host they name."
    )


class PositionPaging(Paging):
    """Pages are asked for by their place in the list."""

    param: Text = Field(description="The parameter for the offset or the page number.")

    @property
    def start(self) -> int:
        return 0


class OffsetPaging(PositionPaging):
    type: Literal["offset"]


class PagePaging(PositionPaging):
    type: Literal["page"]
    first_page: int = Field(ge=0, description="The first page's number: 0 or 1.")

    @property
    def start(self) -> int:
        return self.first_page


Pagination = Annotated[
    CursorPaging | LinkPaging | OffsetPaging | PagePaging | OnePage, Field(discriminator="type")
]


def _not_both(one: object, other: object, names: str) -> None:
    if one and other:
        raise ValueError(f"takes {names}, not both")
