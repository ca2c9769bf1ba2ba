import numpy as np
import onnx
import pytest
import torch
from torch import nn

import rodent


def network(outputs=2):
    torch.manual_seed(0)
    hidden = [nn.Linear(31, 64), nn.LayerNorm(64), nn.GELU(), nn.Dropout(0.5), nn.BatchNorm1d(64)]
    last = nn.Linear(64, outputs)
    nn.init.constant_(last.bias, 0.5)
    return nn.Sequential(*hidden, last)


class Wrapped(nn.Module):
    def __init__(self, finish, outputs=2):
        super().__init__()
        self.body, self.finish = network(outputs), finish

    def forward(self, observation):
        return self.finish(self.body(observation))


@pytest.mark.parametrize(
    "module",
    [
        network(),
        network(5),
        network().double(),
        Wrapped(lambda scores: scores.argmax(1), 5),
        Wrapped(lambda action: (action, action.sum())),
    ],
)
def test_a_module_and_its_export_drive_a_rat_alike(exp, module, tmp_path):
    path = rodent.export_onnx(module, tmp_path / "policy.onnx", episode_length=20, dt=0.1)
    direct, exported = (exp.run(20, model=model) for model in (module, path))
    rows = [run.to_dataframe()[["x", "z", "turn", "speed"]] for run in (direct, exported)]
    np.testing.assert_allclose(*rows, atol=0.01)
    assert direct.summary()["distance_cm"] > 10
    assert module.training
    assert list(tmp_path.iterdir()) == [path]
    assert exported.provenance["controller"]["dt"] == 0.1


def test_the_checksum_follows_the_weights(exp):
    first, second = network(), network()
    assert exp.run(1, model=first).provenance == exp.run(1, model=second).provenance
    nn.init.zeros_(second[0].bias)
    assert exp.run(1, model=first).provenance != exp.run(1, model=second).provenance


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (Wrapped(lambda action: action if action[0, 0] > 0.5 else -action), "acts unlike"),
        (Wrapped(lambda action: action + torch.randn_like(action)), "RandomNormalLike"),
        (nn.Linear(33, 2), r"shaped \(1, 31\)"),
        (network(3), "five scores"),
    ],
)
def test_what_a_file_cannot_do_alike_is_not_exported(module, message, tmp_path):
    with pytest.raises(rodent.RodentError, match=message):
        rodent.export_onnx(module, tmp_path / "policy.onnx")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_torchs_own_export_runs_unless_its_weights_are_in_another_file(exp, tmp_path):
    path = tmp_path / "policy.onnx"
    torch.onnx.export(network().eval(), (torch.zeros(1, 31),), path, dynamo=False)
    assert exp.run(20, model=path).summary()["distance_cm"] > 10
    onnx.save(onnx.load(path), path, save_as_external_data=True)
    with pytest.raises(rodent.RodentError, match="external_data=False"):
        exp.run(20, model=path)
