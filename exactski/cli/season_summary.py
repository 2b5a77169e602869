"""Says what was read from the file named by --season, so that a wrong column shows at once."""

from collections.abc import Callable
from json import loads
from typing import Any

from exactski.cli.command import Output
from exactski.files.json_output import dumps
from exactski.files.season_argument import season_file


def showing_season(run: Callable[..., Output]) -> Callable[..., Output]:
    """Adds a first line to the command's text, or the key `season_read` to its JSON."""

    def run_and_show(json: bool, **options: Any) -> Output:
        file = season_file(options.get("season"))
        if file is None:
            return run(json=json, **options)
        output = run(json=json, **options | {"season": file})
        if json:
            return output._replace(text=dumps(loads(output.text) | {"season_read": file.summary}))
        return output._replace(text=f"Season read from {file.summary}.\n{output.text}")

    return run_and_show
