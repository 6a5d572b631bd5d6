"""The command line: arguments in, library calls out.

Each command imports what it needs, so that --help is instant.
"""

import io
import os
import sys
import warnings

import click

from imbalance_explorer.cli.models import check, predict, train
from imbalance_explorer.cli.output import exit_now
from imbalance_explorer.cli.reports import compare, describe, report
from imbalance_explorer.cli.serving import serve
from imbalance_explorer.errors import InputError


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            exit_now(130)
        except OSError as error:
            raise _BadInput(f'"{error.filename}": {error.strerror}.' if error.filename else str(error)) from error
        except InputError as error:
            setting = getattr(error, "setting", None)
            raise _BadInput(f"{error} Use --{setting}." if setting else str(error)) from error


@click.group(
    cls=_Commands,
    commands=[serve, describe, report, train, predict, check, compare],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="imbalance-explorer", prog_name="imbalance-explorer")
def main() -> None:
    """See what class imbalance does to a classifier, then build a good one."""
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"  # without a line of our source
    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # its count of the work that Ctrl-C dropped
    # Python's helper process frees the locks that a quick exit leaves, and would warn that it has done so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a column name's letters
