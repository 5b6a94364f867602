"""A JupyterHub for one course, as install.sh lays it out. Its settings are in hub.toml."""

import os
import pwd
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

c = get_config()  # noqa: F821
here = Path(__file__).resolve().parent
settings = tomllib.loads((here / "hub.toml").read_text(encoding="utf-8"))
instructor, students = settings["instructor"], settings["students"]


def home(name):
    try:
        return Path(pwd.getpwnam(name).pw_dir)
    except KeyError:
        sys.exit(f"hub.toml lists {name}, who has no Unix account: create it, or remove the name.")


course = home(instructor) / settings["course"]
if not (course / "nbgrader_config.py").is_file():
    sys.exit(f"There is no course in {course}: as {instructor}, run descent init there.")

# Unix permissions are all that keeps people apart, so do not start without them.
for folder in (here, here.parent / "instructor", *map(home, [instructor, *students])):
    if not folder.is_dir() or folder.stat().st_mode & 0o077:
        sys.exit(f"{folder} must be a folder that only its owner can enter: chmod 700 {folder}")
if find_spec("autograder"):
    sys.exit(
        f"descent-kit holds the solutions: uninstall it from {sys.prefix}, which students use."
    )

c.JupyterHub.bind_url = settings["url"]
c.JupyterHub.db_url = f"sqlite:///{here / 'jupyterhub.sqlite'}"
c.JupyterHub.cookie_secret_file = str(here / "cookie_secret")
c.ConfigurableHTTPProxy.pid_file = str(here / "proxy.pid")

# Nobody is an administrator: a page on a student's server could act with a visitor's rights.
c.JupyterHub.authenticator_class = "pam"
c.Authenticator.allowed_users = {instructor, *students}
c.Authenticator.allow_existing_users = False  # a name removed from hub.toml can no longer log in


def choose_environment(spawner):
    teaches = spawner.user.name == instructor
    programs = here.parent / ("instructor" if teaches else "students") / "bin"
    # The formgrader takes its course from the folder that the server starts in.
    folder = course if teaches else home(spawner.user.name)
    spawner.cmd = ["env", f"--chdir={folder}", str(programs / "jupyterhub-singleuser")]
    spawner.default_url = "/formgrader" if teaches else "/lab"
    spawner.environment = {
        "PATH": f"{programs}:/usr/local/bin:{os.defpath}",
        "DESCENT_COURSE": settings["course"],
        "LANG": "C.UTF-8",
    }


c.Spawner.pre_spawn_hook = choose_environment
c.Spawner.http_timeout = 120  # a whole class logs in at once
# No news, update check or extension catalogue: JupyterLab contacts nobody.
c.Spawner.args = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
