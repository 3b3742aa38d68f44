"""`dialect-norm publish`."""

from typing import Annotated

from typer import Argument, Option, echo


def publish(
    source: Annotated[
        str,
        Argument(
            metavar="SOURCE", help="A model's folder, fin, nor, nno, gsw, slv, a built benchmark, or space."
        ),
    ],
    repo: Annotated[str, Argument(metavar="OWNER/NAME", help="The repository on the Hub.")],
    public: Annotated[
        bool, Option("--public", help="Let everyone see it. By default it is private.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List what would be sent, and send nothing.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Upload to a repository that exists.")] = False,
) -> None:
    """Upload a model, the benchmark or the demo's Space to the Hugging Face Hub."""
    from dialect_norm.hub.publish import prepare_upload

    with prepare_upload(source, repo, public) as upload:
        echo(upload.describe())
        echo("Dry run: nothing was sent." if dry_run else f"Published at {upload.send(overwrite)}")
