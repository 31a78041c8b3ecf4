"""Django's settings. What an operator may choose comes from the environment: see docs/running/settings.md."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

from config.setup import connections, data_folder, environment
from config.setup.settings_file import IS_INSTALLED

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside this package; a checkout has them beside it.
ASSETS_DIR = _PACKAGE if IS_INSTALLED else _PACKAGE.parent
_DEFAULT_DATA_DIR = Path.home() / ".local/share/duelo" if IS_INSTALLED else ASSETS_DIR / "data"
DATA_DIR = data_folder.prepare(Path(environment.DATA_DIR or _DEFAULT_DATA_DIR).resolve())

SECRET_KEY = environment.SECRET_KEY or data_folder.current_secret_key(DATA_DIR)
DEBUG = sys.argv[1:2] == ["runserver"]
SIGNUP_CODE = environment.SIGNUP_CODE
OPERATOR = environment.OPERATOR
CONTACT = environment.CONTACT
MINIMUM_AGE = environment.MINIMUM_AGE
PAGES_DIR = Path(environment.PAGES_DIR or DATA_DIR / "pages")
REQUIRE_SECOND_FACTOR = environment.REQUIRE_SECOND_FACTOR
METRICS_TOKEN = environment.METRICS_TOKEN
SOCKETS_PER_ADDRESS = environment.SOCKETS_PER_ADDRESS
PROXIES = environment.PROXIES
REDIS_URL = environment.REDIS_URL

PUBLIC_URL = environment.PUBLIC_URL
_PUBLIC_HOST = urlsplit(PUBLIC_URL).hostname
if _PUBLIC_HOST:
    ALLOWED_HOSTS = [f"[{_PUBLIC_HOST}]" if ":" in _PUBLIC_HOST else _PUBLIC_HOST]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
else:
    ALLOWED_HOSTS = ["*"]  # `config.server.middleware.for_hosts` narrows this. It knows where the server listens.
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and browsers' preload list, would bind sites that are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:  # `config.operations.checks` says in one plain sentence what these four say.
    SILENCED_SYSTEM_CHECKS = ["security.W004", "security.W008", "security.W012", "security.W016"]

# From the lowest up: an app imports only those before it. Signals, jobs and audits go through them in this order.
DUELO_APPS = [
    "config",
    "accounts",
    "duels",
    "duels.coach",
    "lobby",
    "lobby.daily",
    "lobby.tournaments",
    "lobby.groups",
    "lobby.local",
    "lobby.moderation",
    "lobby.public",
]
INSTALLED_APPS = [
    *DUELO_APPS,
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "config.apps.StaticFiles",
]
MIDDLEWARE = [
    "config.web.middleware.mark_own_errors",
    "config.web.middleware.probes_first",
    "django.middleware.security.SecurityMiddleware",
    "config.web.middleware.content_security_policy",
    "django.middleware.gzip.GZipMiddleware",
    "config.api.middleware.api_first",
    "config.web.middleware.utf8_only",
    "accounts.sessions.repeats.answer_once",
    "accounts.sessions.cookies.protect_login_cookies",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.web.middleware.DatabaseOutage",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.login.reauthentication.ReauthenticationMiddleware",
    "accounts.sessions.browser_history.never_store_private_pages",
    "accounts.login.known_browsers.remember_browser",
    "accounts.middleware.preferences",
    "accounts.middleware.shut_out",
    "accounts.sessions.stale_forms.refuse_another_players_form",
    "accounts.middleware.second_factor",
    "accounts.sessions.pending_actions.run_pending_action",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "accounts.templatetags.frame"],
            "libraries": {"people": "lobby.people.templatetags"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.notices.inbox.unread_for_templates",
            ],
        },
    }
]

DATABASES = {"default": connections.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = connections.caches()
CHANNEL_LAYERS = {"default": connections.channel_layer()}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.authentication.NameBackend"]
AUTH_PASSWORD_VALIDATORS = [{"NAME": "accounts.login.passwords.Validator"}]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "lobby"
PROFILE_URL = "profile"
CSRF_FAILURE_VIEW = "accounts.sessions.stale_forms.csrf_failure"
SESSION_ENGINE = "accounts.sessions.store"
SESSION_COOKIE_AGE = 90 * 24 * 3600
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
ACCOUNT_ADAPTER = "accounts.authentication.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "accounts.forms.SignupForm",
    "login": "accounts.forms.LoginForm",
    "add_email": "accounts.forms.AddEmailForm",
    "change_password": "accounts.forms.ChangePasswordForm",
    "reset_password": "accounts.forms.ResetPasswordForm",
    "reset_password_from_key": "accounts.forms.ResetPasswordKeyForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "email"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_PREVENT_ENUMERATION = "strict"  # This way, entering somebody else's address does not reserve it.
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Duelo] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_RATE_LIMITS = {
    "signup": "300/m/ip",
    "login": "600/m/ip",
    "login_failed": "200/m/ip,10/5m/key",
    "confirm_email": None,  # allauth's limit fails silently, so our adapter applies the next two instead.
    "link_again": "1/3m/key",
    "links_to_an_address": "10/h/key",
}
MFA_ADAPTER = "accounts.authentication.SecondFactorAdapter"
MFA_FORMS = {"activate_totp": "accounts.forms.SecondFactorSetUpForm"}
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]  # Passkeys have routes of their own, since they are no second factor.
MFA_WEBAUTHN_USER_VERIFICATION = "required"  # A passkey replaces the password, so the device must check who holds it.
MFA_RATE_LIMITS = {"webauthn_login": "600/m/ip"}
MFA_ALLOW_UNVERIFIED_EMAIL = True  # Nobody logs in by e-mail, so claiming a stranger's address cannot lock them out.
MFA_TOTP_ISSUER = "Duelo"
MFA_TOTP_TOLERANCE = 1

# Without a mail server, a private site prints its mail. A public one has none: see `accounts.notices.mail.channel`.
EMAIL_BACKEND = f"django.core.mail.backends.{'dummy' if PUBLIC_URL else 'console'}.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.MAIL_FROM or f"Duelo <duelo@{_PUBLIC_HOST or 'localhost'}>"
vars().update(environment.MAIL_SERVER)

# Where a browser may have its pushes sent: Google, Mozilla, Apple and Microsoft.
PUSH_SERVICES = (
    r"https://(?:(?:fcm|android)\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|(?:[a-z0-9-]+\.)+(?:push\.apple|notify\.windows)\.com)"
)

LANGUAGE_CODE = "en"
LANGUAGES = [("es", "Español"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [DATA_DIR / "locale"]  # A server compiles the catalogues into it as it starts.
FORMAT_MODULE_PATH = "config.locale.formats"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STORAGES = {"staticfiles": {"BACKEND": "config.setup.static_files.Storage"}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "config.setup.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": environment.LOG_LEVEL},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING" if environment.LOG_LEVEL == "INFO" else "ERROR"},
        "django.channels.server": {"level": "INFO"},  # These two log only under `runserver`.
        "django.utils.autoreload": {"level": "INFO"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # Scanners would fill the log.
        "channels_redis": {"level": "CRITICAL"},  # It logs a traceback a second while Redis is down.
    },
}
