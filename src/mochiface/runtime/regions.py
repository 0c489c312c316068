"""The names of countries and states, as people write and say them."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

# Names that the time zone database does not give, or gives in another form.
_COUNTRY_NAMES = {
    "AE": "uae|emirates",
    "AS": "american samoa",
    "BA": "bosnia",
    "CD": "drc|dr congo|democratic republic of the congo",
    "CF": "central african republic",
    "CG": "republic of the congo",
    "CI": "ivory coast",
    "CZ": "czechia",
    "DE": "deutschland",
    "GB": "uk|united kingdom|great britain",
    "KP": "north korea",
    "KR": "south korea|korea",
    "MM": "burma",
    "NL": "holland",
    "TL": "timor leste",
    "TR": "turkey|turkiye",
    "TT": "trinidad",
    "US": "us|usa|america|states|united states of america",
    "VA": "vatican",
    "WS": "samoa",
}
_STATES = {
    "US": "AL Alabama|AK Alaska|AZ Arizona|AR Arkansas|CA California|CO Colorado|CT Connecticut|"
    "DE Delaware|DC District of Columbia|FL Florida|GA Georgia|HI Hawaii|ID Idaho|IL Illinois|"
    "IN Indiana|IA Iowa|KS Kansas|KY Kentucky|LA Louisiana|ME Maine|MD Maryland|MA Massachusetts|"
    "MI Michigan|MN Minnesota|MS Mississippi|MO Missouri|MT Montana|NE Nebraska|NV Nevada|"
    "NH New Hampshire|NJ New Jersey|NM New Mexico|NY New York|NC North Carolina|ND North Dakota|"
    "OH Ohio|OK Oklahoma|OR Oregon|PA Pennsylvania|RI Rhode Island|SC South Carolina|"
    "SD South Dakota|TN Tennessee|TX Texas|UT Utah|VT Vermont|VA Virginia|WA Washington|"
    "WV West Virginia|WI Wisconsin|WY Wyoming",
    "CA": "AB Alberta|BC British Columbia|MB Manitoba|NB New Brunswick|"
    "NL Newfoundland and Labrador|NS Nova Scotia|NT Northwest Territories|NU Nunavut|ON Ontario|"
    "PE Prince Edward Island|QC Quebec|SK Saskatchewan|YT Yukon",
    "AU": "ACT Australian Capital Territory|NSW New South Wales|NT Northern Territory|"
    "QLD Queensland|SA South Australia|TAS Tasmania|VIC Victoria|WA Western Australia",
}


def plain_name(name: str) -> str:
    """One spelling for "The St. Étienne" and "saint etienne", so that names can be compared."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    letters = "".join(each for each in letters if not unicodedata.combining(each))
    words = re.findall(r"[^\W_]+", re.sub(r"['’]|(?<=\b\w)\.", "", letters))
    return " ".join("saint" if word == "st" else word for word in words if word != "the")


def zone_table(name: str) -> list[list[str]]:
    """The rows of one of the time zone database's tables."""
    lines = (files("tzdata") / "zoneinfo" / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def country_names() -> dict[str, set[str]]:
    """The plain names of each country, by its ISO code."""
    names = {}
    for code, name in zone_table("iso3166.tab"):
        # "Korea (North)" is not "Korea", but "Britain (UK)" is "Britain".
        shortest = name.partition(" (")[0] if code in ("GB", "MM", "SZ") else name
        names[code] = {plain_name(shortest), *filter(None, _COUNTRY_NAMES.get(code, "").split("|"))}
    return names


def state_names(country_code: str, state: str) -> set[str]:
    """A state's plain name, and its postal abbreviation if it has one."""
    known = (each.partition(" ") for each in _STATES.get(country_code, "").split("|"))
    name = plain_name(state)
    return {name, *(short.lower() for short, _, full in known if plain_name(full) == name)}
