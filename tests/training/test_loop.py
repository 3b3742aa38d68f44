import random
from dataclasses import replace

import pytest
import torch
from accelerate.tracking import GeneralTracker

from dialect_norm import DialectNormError
from dialect_norm.training.loop.fitting import LoopSettings, RunSettings, fit

SETTINGS = LoopSettings(epochs=4, learning_rate=0.1)


class Line(torch.nn.Module):
    def __init__(self, dropout=0.0):
        super().__init__()
        torch.manual_seed(0)
        self.linear, self.dropout = torch.nn.Linear(3, 1), torch.nn.Dropout(dropout)

    def forward(self, x, y):
        guess = self.linear(self.dropout(x))
        self.computed_in = guess.dtype
        return (guess[:, 0] - y).square().mean()


class Points:
    def __init__(self):
        self.x = torch.randn(40, 3, generator=torch.Generator().manual_seed(1))
        self.y = self.x @ torch.tensor([1.0, -2.0, 0.5])

    def plan(self, epoch):
        rows = random.Random(epoch).sample(range(40), 40)
        return [rows[start : start + 4] for start in range(0, 40, 4)]

    def collate(self, rows):
        return {"x": self.x[rows], "y": self.y[rows]}


def weights(network):
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach().clone()


def interrupt_at(network, call):
    calls = iter(range(1, 1000))

    def hook(*_):
        if next(calls) == call:
            raise KeyboardInterrupt

    network.register_forward_hook(hook)
    return network


def test_learns():
    network = Line()
    history = fit(network, Points(), replace(SETTINGS, epochs=15), "line")
    assert weights(network).tolist() == pytest.approx([1, -2, 0.5, 0], abs=0.05)
    assert (history.steps, network.training) == (150, False)


def test_accumulation_equals_a_larger_batch():
    class Doubled(Points):
        def plan(self, epoch):
            plan = super().plan(epoch)
            return [first + second for first, second in zip(plan[::2], plan[1::2], strict=True)]

    accumulated, large = Line(), Line()
    run = RunSettings(precision="fp32")
    fit(accumulated, Points(), replace(SETTINGS, accumulation=2), "line", run=run)
    fit(large, Doubled(), SETTINGS, "line", run=run)
    torch.testing.assert_close(weights(accumulated), weights(large))


def test_stops_early_with_the_best_weights():
    network, scores, seen = Line(), iter([1.0, 3.0, 2.0, 2.5, 9.0]), []

    def dev_score():
        assert not network.training
        seen.append(weights(network))
        return next(scores)

    history = fit(network, Points(), replace(SETTINGS, epochs=9, patience=2), "line", dev_score)
    assert (history.steps, history.dev_scores) == (40, [1.0, 3.0, 2.0, 2.5])
    assert weights(network).equal(seen[1]) and not seen[1].equal(seen[3])


@pytest.mark.parametrize("call", [2, 11, 27])
@pytest.mark.parametrize("best_epoch", [1, 4])
def test_resumes_to_the_same_weights(tmp_path, call, best_epoch):
    def scores_after(epoch):
        return (float(later == best_epoch) for later in range(epoch + 1, 5)).__next__

    whole, resumed = Line(0.3), Line(0.3)
    expected = fit(whole, Points(), SETTINGS, "line", scores_after(0))
    run = RunSettings(checkpoints=tmp_path, checkpoint_minutes=0)
    with pytest.raises(KeyboardInterrupt):
        fit(interrupt_at(Line(0.3), call), Points(), SETTINGS, "line", scores_after(0), run=run)
    interrupt_at(resumed, 40 - call + 2)  # A run that starts afresh gets this far.
    history = fit(resumed, Points(), SETTINGS, "line", scores_after((call - 1) // 10), run=run)
    assert weights(resumed).equal(weights(whole))
    assert history.dev_scores == expected.dev_scores


def test_a_finished_run_resumes_at_once_and_names_keep_apart(tmp_path):
    run, first, again = RunSettings(checkpoints=tmp_path), Line(), interrupt_at(Line(), 1)
    fit(first, Points(), SETTINGS, "fold 1/2", run=run)
    fit(Line(), Points(), replace(SETTINGS, seed=5), "fold 2/2", run=run)
    fit(again, Points(), SETTINGS, "fold 1/2", run=run)
    assert weights(again).equal(weights(first))


def test_refuses_another_runs_checkpoint_and_a_damaged_one(tmp_path):
    run, other = RunSettings(checkpoints=tmp_path), Points()
    other.y[17] += 1
    fit(Line(), Points(), SETTINGS, "line", run=run)
    for data, settings, identity in [
        (other, SETTINGS, ""),
        (Points(), replace(SETTINGS, learning_rate=0.2), ""),
        (Points(), SETTINGS, "another base"),
    ]:
        with pytest.raises(DialectNormError, match="other data, settings"):
            fit(Line(), data, settings, "line", run=run, identity=identity)
    (tmp_path / "line" / "checkpoint.safetensors").write_bytes(b"cut short")
    with pytest.raises(DialectNormError, match="damaged"):
        fit(Line(), Points(), SETTINGS, "line", run=run)


def test_a_loss_that_is_not_finite_names_its_cause():
    broken, holed = Line(), Points()
    broken.linear.bias.data[0] = holed.y[5] = float("nan")
    with pytest.raises(DialectNormError, match=r'step 1\. The starting weight "linear.bias"'):
        fit(broken, Points(), SETTINGS, "line")
    with pytest.raises(DialectNormError, match='input "y" holds NaN'):
        fit(Line(), holed, SETTINGS, "line")
    with pytest.raises(DialectNormError, match="Lower the learning rate"):
        fit(Line(), Points(), replace(SETTINGS, learning_rate=1e30), "line")


def test_bf16_computes_in_bf16_and_keeps_fp32_weights():
    network = Line()
    fit(network, Points(), SETTINGS, "line", run=RunSettings(precision="bf16"))
    assert (network.computed_in, network.linear.weight.dtype) == (torch.bfloat16, torch.float32)


def test_trackers_get_loss_and_dev_score():
    class Notebook(GeneralTracker):
        name, requires_logging_directory, tracker = "notebook", False, None

        def log(self, values, step=None, **_):
            logged[step] = set(values)

    logged = {}
    fit(Line(), Points(), SETTINGS, "line", lambda: 1.0, run=RunSettings(trackers=(Notebook(),)))
    assert logged[10] == {"dev_score"} and logged[40] == {"loss", "dev_score"}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"precision": "fp16"}, "overflow in fp16"), ({"trackers": ("abacus",)}, "not installed")],
)
def test_bad_run_settings(options, message):
    with pytest.raises(DialectNormError, match=message):
        fit(Line(), Points(), SETTINGS, "line", run=RunSettings(**options))
