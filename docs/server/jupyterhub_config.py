"""The course's server as a JupyterHub service. Add this to the Hub's file, with your own values."""

c = get_config()  # noqa: F821

HUB = "https://hub.example.edu"  # As the users' own servers reach it.
COURSE = "/srv/course"  # Only the account that runs the service may read it.
GRADER = "/srv/course-env/bin/grader"
PORT = 8642
# A marker of section B goes into "course-markers-B".
GROUPS = {"course-teachers": ["sample-teacher"], "course-markers": [], "course-students": ["ada", "bob"]}

c.JupyterHub.services = [
    {
        "name": "course",
        "url": f"http://127.0.0.1:{PORT}",
        "command": [GRADER, "serve"],
        "cwd": COURSE,
        "oauth_no_confirm": True,
    }
]
c.JupyterHub.load_groups = {name: {"users": users} for name, users in GROUPS.items()}
ENTRY = "access:services!service=course"
c.JupyterHub.load_roles = [
    {"name": "course-members", "groups": list(GROUPS), "scopes": [ENTRY]},
    # hand_in() uses the token of the user's own server, which has only what both the user and this role have.
    {"name": "server", "scopes": ["users:activity!user", "access:servers!server", ENTRY]},
]
c.Spawner.environment = {"GRADER_SERVER": f"{HUB}/services/course/"}
