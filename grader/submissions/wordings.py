"""What the record stores about a hand-in's files and its time."""

from grader.messages import Wording

# Why a file cannot be opened.

NO_ACCESS = Wording("file-no-access", "{file} cannot be opened ({cause}).")
LINK = Wording("file-link", "{file} is a symbolic link, which is not followed.")
SPECIAL = Wording("file-special", "{file} is not an ordinary file.")
TOO_LARGE = Wording("file-too-large", "{file} is {size:,} MB; the limit for one file is {limit} MB.")
OUTSIDE = Wording("zip-outside", "{file} has a path that leads outside its archive.")
PASSWORD = Wording("zip-password", "{file} is locked with a password.")
METHOD = Wording("zip-method", "{file} is compressed by another method than a zip's usual one (Deflate).")
DAMAGED_MEMBER = Wording("zip-damaged-member", "{file} is damaged inside its zip.")
DAMAGED_ZIP = Wording("zip-damaged", "{file} is not a zip, or is a damaged one (cut off?).")
EMPTY_ZIP = Wording("zip-empty", "{file} is an empty zip.")
NESTED = Wording("zip-nested", "{file} is a zip nested more than {limit} deep.")
TOO_MANY = Wording("zip-too-many", "{file} holds {count:,} files; the limit is {limit:,}.")
UNPACKS_LARGE = Wording("zip-too-large", "{file} unpacks to {size:,} MB; the limit is {limit:,} MB.")
ENCODING = Wording(
    "zip-encoding",
    "The name of {file} is in an encoding other than UTF-8, as in a zip made on Chinese Windows, so the "
    "notebook cannot open it by its name. Unpack the zip on a computer in that language, and use the folder.",
)

# Which file is graded.

NO_EXERCISES = Wording("no-exercises", "{file} holds none of the exercises of {assignment}.")
OTHER_ASSIGNMENT = Wording("other-assignment", "{file} is the notebook for {other}, not {assignment}.")
RESEMBLES = Wording("resembles", "{file} was graded as {assignment}, but its text is closer to {other}.")
NO_NOTEBOOK = Wording("no-notebook", "No notebook was handed in.")
ONLY_OTHER_FILES = Wording("only-other-files", "No notebook was handed in, only {files}.")
HAND_IN_AGAIN = Wording(
    "hand-in-again", "The assignment's .ipynb file must be handed in again, alone or in a zip."
)
EARLIER_READABLE = Wording(
    "earlier-readable", "The earlier {file} is readable, but was not graded in place of the later one."
)
NOT_GRADED = Wording("file-not-graded", "{file} was not graded.")
ABSENT = Wording("notebook-absent", "{file} is not among the files handed in.")
UNORDERED = Wording(
    "versions-unordered",
    "{count} versions of the notebook were handed in, and nothing shows which is the latest; "
    "graded {file}, not {others}.",
)
EARLIER_HOLDS_MORE = Wording(
    "versions-earlier-fuller",
    "{count} versions of the notebook were handed in; graded the latest, {file}, "
    "but an earlier one holds more.",
)
LATEST = Wording(
    "versions-latest", "{count} versions of the notebook were handed in; graded the latest, {file}."
)
SAME = Wording(
    "versions-same",
    "{count} versions of the notebook were handed in; graded {file}, as the rest are the same or blank.",
)
LATER_FILE = Wording(
    "later-file", "{file} came in a later attempt than the notebook, so that attempt's time counts."
)
STALE_DOWNLOAD = Wording(
    "download-stale",
    "The worksheet shows a hand-in that is later than this download. Download the submissions again.",
)

# What nbgrader's exchange leaves in doubt.

WRONG_OWNER = Wording(
    "exchange-owner",
    "This was put into the exchange by the account {owner}. If all your students share one account, set "
    "c.ExchangeCollect.check_owner = False.",
)
NOT_COLLECTED = Wording(
    "exchange-not-collected", "Not all files could be copied from the exchange ({cause})."
)
NOT_IN_EXCHANGE = Wording(
    "exchange-lacks-it", "The exchange does not hold these files, so nothing vouches for their timestamp.txt."
)
CHANGED_LATER = Wording(
    "exchange-changed-later",
    "The student's timestamp.txt says {claimed} UTC, but the files in the exchange last changed at "
    "{changed} UTC.",
)

# Why a time cannot be read.

NO_ZONE = Wording(
    "time-no-zone",
    'The time zone of {time} is not known. Set c.Grader.time_zone, such as "Europe/Paris", in '
    "nbgrader_config.py.",
)
UNKNOWN_ZONE = Wording("time-unknown-zone", "There is no time zone {zone!r}. Name one as in Europe/Paris.")
ABBREVIATION = Wording(
    "time-abbreviation",
    "{zone} is not the name of the course's time zone on {day}. Write an offset such as +01:00 or a name "
    "such as Europe/Paris, or set c.Grader.time_zone.",
)
NOT_A_TIME = Wording(
    "time-unreadable", "{text!r} is not a date with its year and a time. Write it as in 2027-01-29 17:00."
)
NO_TIME_OF_DAY = Wording("time-date-only", "{text!r} has no time of day. Write it as in 2027-01-29 17:00.")
MIDNIGHT = Wording(
    "time-midnight", "{text!r} could be the start or the end of that day. Write 00:00 or 23:59."
)
DAY_OR_MONTH = Wording(
    "time-day-or-month", "{text} does not show which number is the day. Write it as in 2027-01-29 17:00."
)
