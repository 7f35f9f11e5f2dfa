"""Reading a due date or a time of submission. nbgrader's own reader gets most offsets wrong."""

import functools
import re
import zoneinfo
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser

from olslab.errors import BadTime

# CST, IST, BST and others are not here, because each is the name of several zones.
_HOURS_FROM_UTC = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10},
    **{"JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?|\b\d\d? ?[ap]\.?m\b\.?|T\d{4,6}"
_OFFSET = re.compile(r"(?i)(?:UTC|GMT)? ?([+-])([01]?\d)(?::?([0-5]\d))?(?: \(?[a-z ]+\)?)?")
_EXAMPLE = 'Write it like "2027-03-02 17:00 -05:00" or "2027-03-02 17:00 America/New_York".'


def in_utc(when: str | datetime | None) -> datetime | None:
    """Without a zone, as nbgrader stores times. A time that names no zone is in UTC."""
    if isinstance(when, str):
        text = " ".join(when.replace("−", "-").split())
        try:
            when = _read(text) if text else None
        except (ValueError, OverflowError) as error:
            raise BadTime(f"{text[:80]!r} cannot be read as a time: {error}. {_EXAMPLE}") from None
    return when.astimezone(UTC).replace(tzinfo=None) if when and when.tzinfo else when


def _read(text: str) -> datetime:
    # The zone is taken off first, because dateutil reverses UTC+2 and passes over unknown names.
    found = re.fullmatch(rf"(?i)(.*?(?:{_CLOCK}))(.*?)((?: \d{{4}})?)", text[:200])
    if not found:
        raise ValueError("it has no time of day")
    local, zone = _local_time(found[1] + found[3]), _zone(found[2].strip(" ,()[]"))
    if local.replace(tzinfo=zone).utcoffset() != local.replace(tzinfo=zone, fold=1).utcoffset():
        raise ValueError("the clocks change at that time")
    return local.replace(tzinfo=zone)


def _local_time(text: str) -> datetime:
    """Read twice, with every guess made the other way the second time."""
    is_year_first = bool(re.match(r"\d{4}", text))
    read = functools.partial(parser.parse, text, tzinfos=_refuse_zone)
    one = read(default=datetime(2000, 1, 1))
    other = read(default=datetime(2004, 3, 3), dayfirst=not is_year_first)
    if one != other or not re.search(r"\d{4}", text):
        raise ValueError("its day, month and year are not certain")
    return one


def _refuse_zone(name: str | None, offset: int | None) -> None:
    if name or offset is not None:
        raise ValueError("the zone must follow a time such as 17:00")


def _zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name):
        difference = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-difference if offset[1] == "-" else difference)
    if (hours := _HOURS_FROM_UTC.get(name.upper() or "UTC")) is not None:
        return timezone(timedelta(hours=hours))
    if "/" in name and name in zoneinfo.available_timezones():
        return zoneinfo.ZoneInfo(name)
    raise ValueError(f"{name!r} is not the name of one time zone")
