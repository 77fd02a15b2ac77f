"""What a failed run raises."""

from rowhaul._results import TableResult


class RowhaulError(Exception):
    """A run has failed. The message is the engine's, and holds no secret."""

    def __init__(self, message: str, exit_code: int, tables: tuple[TableResult, ...] = ()) -> None:
        super().__init__(message, exit_code, tables)  # All of them, so that it can be pickled.
        self.exit_code = exit_code
        """2: configuration, 3: source, 4: target, 5: blocked, 70: a bug."""
        self.tables = tables
        """Every table that the run got to, failed or not."""

    def __str__(self) -> str:
        return str(self.args[0])
