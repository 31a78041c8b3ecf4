from config.settings import *  # noqa: F403
from config.settings import DUELO_APPS

DUELO_APPS = [*DUELO_APPS, "tests.support.sample_feature"]
ROOT_URLCONF = "tests.support.sample_feature.urls"
