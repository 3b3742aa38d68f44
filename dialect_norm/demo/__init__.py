"""The Gradio demo, which `dialect-norm demo` serves and the Space runs. Each tab has a file in `tabs/`."""

from importlib.util import find_spec

if find_spec("gradio") is None:
    raise ImportError(
        'The demo needs Gradio. In the project\'s folder, run: pip install ".[demo]"', name="gradio"
    )
