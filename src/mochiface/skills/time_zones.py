"""The time zones of well-known places, with no network.

The time zone database names about 400 cities and every country. The tables here add the states and
large cities that it leaves out.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from mochiface.runtime.regions import country_names, plain_name, state_names, zone_table

# Each line is "country zone: places". "Region (cities)" has cities in it. A region with a * has
# more than one zone, and this is the zone of its first city.
_PLACES = """
US America/New_York: New York (New York City, NYC, Manhattan, Brooklyn, Buffalo); Maine; Vermont
US America/New_York: Massachusetts (Boston); Pennsylvania (Philadelphia, Pittsburgh); Connecticut
US America/New_York: District of Columbia (Washington DC, DC); Maryland (Baltimore); Delaware
US America/New_York: Ohio (Columbus, Cleveland, Cincinnati); North Carolina (Charlotte, Raleigh)
US America/New_York: Florida* (Miami, Orlando, Tampa, Jacksonville); Georgia (Atlanta); Virginia
US America/New_York: New Jersey; New Hampshire; Rhode Island; South Carolina; West Virginia
US America/New_York: Michigan* (Detroit); Indiana* (Indianapolis); Kentucky* (Louisville)
US America/Chicago: Illinois (Chicago); Texas* (Houston, Dallas, Austin, San Antonio, Fort Worth)
US America/Chicago: Tennessee* (Nashville, Memphis); Louisiana (New Orleans); Wisconsin (Milwaukee)
US America/Chicago: Minnesota (Minneapolis); Missouri (St Louis, Kansas City); Kansas* (Wichita)
US America/Chicago: Oklahoma (Oklahoma City); Nebraska* (Omaha); North Dakota* (Fargo); Iowa
US America/Chicago: South Dakota* (Sioux Falls); Alabama; Arkansas; Mississippi
US America/Denver: Colorado (Denver); Utah (Salt Lake City); New Mexico (Albuquerque); Montana
US America/Denver: Idaho* (Boise); Wyoming; El Paso
US America/Phoenix: Arizona (Phoenix, Tucson)
US America/Los_Angeles: California (Los Angeles, LA, San Francisco, San Diego, Sacramento)
US America/Los_Angeles: Washington State (Seattle); Oregon (Portland); Nevada (Las Vegas, Vegas)
US America/Anchorage: Alaska (Anchorage)
US Pacific/Honolulu: Hawaii (Honolulu, Maui)
CA America/Toronto: Ontario* (Toronto, Ottawa); Quebec (Montreal, Quebec City)
CA America/Vancouver: British Columbia* (Vancouver)
CA America/Edmonton: Alberta (Calgary, Edmonton)
CA America/Winnipeg: Manitoba (Winnipeg)
CA America/Regina: Saskatchewan (Regina)
CA America/Halifax: Nova Scotia (Halifax); New Brunswick
CA America/St_Johns: Newfoundland
AU Australia/Sydney: New South Wales (Sydney); Canberra
AU Australia/Melbourne: Melbourne
AU Australia/Brisbane: Queensland (Brisbane, Gold Coast)
AU Australia/Perth: Western Australia (Perth)
AU Australia/Adelaide: South Australia (Adelaide)
AU Australia/Hobart: Tasmania (Hobart)
NZ Pacific/Auckland: Wellington; Christchurch
GB Europe/London: England (London, Birmingham, Manchester, Liverpool, Leeds, Bristol)
GB Europe/London: Scotland (Edinburgh, Glasgow); Wales (Cardiff); Northern Ireland (Belfast)
DE Europe/Berlin: Munich; Frankfurt; Hamburg; Cologne
FR Europe/Paris: Lyon; Marseille
IT Europe/Rome: Milan; Venice; Florence; Naples
ES Europe/Madrid: Barcelona; Seville
ES Atlantic/Canary: Canary Islands; Tenerife
CH Europe/Zurich: Geneva; Bern
NL Europe/Amsterdam: Rotterdam; The Hague
PL Europe/Warsaw: Krakow
UA Europe/Kyiv: Kiev
RU Europe/Moscow: St Petersburg
TR Europe/Istanbul: Ankara
IL Asia/Jerusalem: Tel Aviv
AE Asia/Dubai: Abu Dhabi
QA Asia/Qatar: Doha
SA Asia/Riyadh: Mecca; Jeddah
IN Asia/Kolkata: Delhi; New Delhi; Mumbai; Bombay; Bangalore; Bengaluru; Chennai; Calcutta
PK Asia/Karachi: Islamabad; Lahore
CN Asia/Shanghai: Beijing; Shenzhen; Guangzhou; Chengdu; Wuhan
JP Asia/Tokyo: Osaka; Kyoto
KR Asia/Seoul: Busan
VN Asia/Ho_Chi_Minh: Ho Chi Minh City; Saigon; Hanoi
ID Asia/Makassar: Bali
ZA Africa/Johannesburg: Cape Town; Durban; Pretoria
NG Africa/Lagos: Abuja
MA Africa/Casablanca: Marrakesh
BR America/Sao_Paulo: Rio de Janeiro; Rio; Brasilia
AR America/Argentina/Buenos_Aires: Buenos Aires
EC America/Guayaquil: Quito
"""
# Where most people live, in countries whose first zone in the database is not that one.
_MAIN_ZONES = {"AU": "Australia/Sydney", "BR": "America/Sao_Paulo", "CA": "America/Toronto"}
_MAIN_ZONES |= {"RU": "Europe/Moscow", "UA": "Europe/Kyiv", "UZ": "Asia/Tashkent"}
# People say "EST" in summer too, and mean the clock in New York.
_NAMED_ZONES = {
    "Eastern Time": ("America/New_York", "eastern|est|edt|et|east coast"),
    "Central Time": ("America/Chicago", "central|cst|cdt"),
    "Mountain Time": ("America/Denver", "mountain|mst|mdt"),
    "Pacific Time": ("America/Los_Angeles", "pacific|pst|pdt|pt|west coast"),
    "Central European Time": ("Europe/Paris", "central european|cet|cest"),
    "UTC": ("UTC", "utc|universal|coordinated universal|zulu"),
    "GMT": ("UTC", "gmt|greenwich mean"),
}
# These zones are named after small places whose names usually mean something else.
_OBSCURE = ("Christmas", "Easter", "Wake", "Midway", "Chatham", "Canary", "Norfolk", "Stanley")


@dataclass(frozen=True)
class Zone:
    """`key` is as in "Asia/Tokyo". If the place has several zones, this is that of `city`."""

    name: str
    key: str
    city: str = ""
    regions: frozenset[str] = frozenset()


def known_zone(place: str) -> Zone | None:
    """The zone of "Tokyo", "Texas" or "Paris, France". None for "Paris, Texas"."""
    words, zones = plain_name(place).split(), _zones()
    for cut in range(len(words), 0, -1):
        zone, region = zones.get(" ".join(words[:cut])), " ".join(words[cut:]).removeprefix("in ")
        if zone and (not region or region in zone.regions):
            return zone
    return None


@cache
def _zones() -> dict[str, Zone]:
    zones: dict[str, Zone] = {}
    by_country = defaultdict(list)
    for code, _, key, *_ in zone_table("zone.tab"):
        by_country[code].append(key)
        area, *names = key.split("/")
        if len(names) == 1 and area != "Antarctica" and names[0] not in _OBSCURE:
            zones[plain_name(names[0])] = Zone(_city(key), key, "", _names(code))
    for line in _PLACES.strip().splitlines():
        zones |= _listed(line)
    for code, keys in by_country.items():
        main = _MAIN_ZONES.get(code, keys[0])
        city = _city(main) if code != "CN" and _differ(keys) else ""
        for name in country_names()[code] if code != "AQ" else ():
            zones[name] = Zone(_title(name), main, city)
    zones["georgia"] = Zone("Tbilisi, Georgia", "Asia/Tbilisi")
    zones["washington"] = zones["washington dc"]
    for name, (key, ways) in _NAMED_ZONES.items():
        for ending in ("", " time", " standard time", " daylight time", " time zone", " timezone"):
            zones |= {way + ending: Zone(name, key) for way in ways.split("|")}
    return zones


def _listed(line: str) -> dict[str, Zone]:
    code, key, places = line.replace(":", "").split(" ", 2)
    zones = {}
    for place in places.split("; "):
        name, _, inside = place.rstrip(")").partition(" (")
        region, cities = name.rstrip("*"), inside.split(", ") if inside else []
        zone = Zone(region, key, cities[0] if name != region else "", _names(code))
        zones[plain_name(region)] = zone
        regions = zone.regions | state_names(code, region.removesuffix(" State"))
        for city in cities:
            zones[plain_name(city)] = replace(zone, name=city, city="", regions=regions)
    return zones


def _differ(keys: list[str]) -> bool:
    days = [datetime(2026, month, 1) for month in (1, 7)]
    return len(keys) > 1 and len({(*map(ZoneInfo(key).utcoffset, days),) for key in keys}) > 1


def _names(country_code: str) -> frozenset[str]:
    return frozenset((country_code.lower(), *country_names()[country_code]))


def _city(key: str) -> str:
    return key.rpartition("/")[2].replace("_", " ")


def _title(name: str) -> str:
    title = name.upper() if len(name) <= 3 else name.title()
    has_article = len(name) <= 3 or name.startswith(("united", "states", "nether", "philipp"))
    return f"the {title}" if has_article else title
