"""The optimizers: against torch.optim, and by every way of taking a step."""

import numpy as np
import pytest

from .arrays import array, assert_close, assert_same_bits
from .peers import from_torch, to_torch, torch
from .session import Session, TenonError, open_device

STEPS = 6
SETTINGS = [
    ("sgd", {}),
    ("sgd", {"momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1}),
    ("sgd", {"momentum": 0.8, "nesterov": True}),
    ("adam", {}),
    ("adam", {"beta1": 0.5, "beta2": 0.6, "epsilon": 0.01, "weight_decay": 0.1, "amsgrad": True}),
    ("adam", {"weight_decay": 0.3, "amsgrad": True, "decoupled_weight_decay": True}),
    ("adamw", {}),
    ("rmsprop", {}),
    ("rmsprop", {"alpha": 0.8, "weight_decay": 0.1, "momentum": 0.7, "centered": True}),
]


def parameters(dtype, seed=0):
    random = np.random.default_rng(seed)
    drawn = [random.normal(size=s) + 1j * random.normal(size=s) for s in [(5, 7), (3,), ()]]
    return [array(z if "complex" in dtype else np.real(z), dtype) for z in drawn]


def torch_optimizer(name, tensors, settings):
    settings = {"eps" if key == "epsilon" else key: value for key, value in settings.items()}
    if "beta1" in settings:
        settings["betas"] = settings.pop("beta1"), settings.pop("beta2")
    title = {"sgd": "SGD", "adam": "Adam", "adamw": "AdamW", "rmsprop": "RMSprop"}[name]
    return getattr(torch.optim, title)(tensors, **settings)


@pytest.mark.peers
@pytest.mark.parametrize("dtype", ["f32", "f64", "complex128"])
@pytest.mark.parametrize(("name", "settings"), SETTINGS)
def test_steps_with_a_changing_rate_agree_with_pytorch(tn, name, settings, dtype):
    variables = [tn.variable(tn.upload(x)) for x in parameters(dtype)]
    rate = tn.variable(tn.tensor(0, "f64"), False)
    ours = getattr(tn, name)(variables, rate, **settings)
    tensors = [to_torch(x) for x in parameters(dtype)]
    theirs = torch_optimizer(name, tensors, settings)
    for step in range(1, STEPS + 1):
        gradients = parameters(dtype, seed=step)
        tn.assign(rate, tn.scalar(0.1 / step))
        tn.optimizer_step(ours, [tn.upload(g) for g in gradients])
        theirs.param_groups[0]["lr"] = 0.1 / step
        for tensor, gradient in zip(tensors, gradients):
            tensor.grad = to_torch(gradient)
        theirs.step()
    for variable, tensor in zip(variables, tensors):
        assert_close(tn.download(variable), from_torch(tensor))


@pytest.mark.peers
@pytest.mark.parametrize(("limit", "order"), [(1.0, 2.0), (100.0, 2.0), (0.5, np.inf)])
def test_clipping_agrees_with_pytorch(tn, limit, order):
    tensors = [to_torch(x) for x in parameters("f32")]
    for tensor in tensors:
        tensor.grad = tensor.clone()
    torch.nn.utils.clip_grad_norm_(tensors, limit, order)
    clipped = tn.clip_by_global_norm([tn.upload(x) for x in parameters("f32")], limit, order)
    for got, tensor in zip(tn.download_all(clipped), tensors, strict=True):
        assert_close(got, from_torch(tensor.grad))


def loss_of(tn, variables):
    return tn.square(tn.global_norm([tn.sin(variable) for variable in variables]))


def by_backward(tn, optimizer, variables):
    for _ in range(STEPS):
        tn.zero_grad(variables)
        tn.backward(loss_of(tn, variables))
        tn.optimizer_step(optimizer)


def by_gradients(tn, optimizer, variables):
    updates = tn.updates_new()
    for _ in range(STEPS):
        tn.optimizer_step(optimizer, tn.gradients(loss_of(tn, variables), variables), updates)
        tn.apply(updates)


def by_minimize(tn, optimizer, variables):
    for _ in range(STEPS):
        tn.minimize(optimizer, loss_of(tn, variables))


def by_program(tn, optimizer, variables):
    updates = tn.updates_new()
    tn.minimize(optimizer, loss_of(tn, variables), updates)
    program = tn.compile([], [], updates)
    for _ in range(STEPS):
        tn.run(program, [])


@pytest.mark.parametrize(("name", "settings"), SETTINGS)
def test_every_way_of_stepping_gives_the_same_bits(tn, name, settings):
    results = []
    for train in (by_backward, by_gradients, by_minimize, by_program):
        variables = [tn.variable(tn.upload(x)) for x in parameters("f32")]
        before = tn.download(loss_of(tn, variables)).values
        train(tn, getattr(tn, name)(variables, tn.scalar(0.01), **settings), variables)
        assert tn.download(loss_of(tn, variables)).values < before
        results.append(tn.download_all(variables))
    for other in results[1:]:
        for got, want in zip(other, results[0]):
            assert_same_bits(got, want)


def test_a_changing_rate_misses_the_cache_only_at_first(tn):
    variables = [tn.variable(tn.upload(x)) for x in parameters("f32")]
    rate = tn.variable(tn.tensor(0.1), False)
    optimizer = tn.adamw(variables, rate)
    misses = []
    for step in range(1, STEPS):
        tn.assign(rate, tn.scalar(0.1 / step))
        tn.minimize(optimizer, loss_of(tn, variables))
        misses.append(tn.get_stat(tn.device, "cache_misses"))
    assert misses[-1] == misses[0]


def test_a_half_parameter_has_state_in_f32(tn):
    """The square of this gradient is 0 in f16, which would leave only epsilon to divide by."""
    variable = tn.variable(tn.tensor([1], "f16"))
    tn.optimizer_step(tn.adam([variable], tn.scalar(0.25)), [tn.tensor([1e-4], "f16")])
    assert_same_bits(tn.download(variable), array([0.75], "f16"))


def test_decaying_momentum_never_becomes_subnormal(tn):
    """With a rate of 1, a step from 0 leaves minus the momentum, which halves each time."""
    variable = tn.variable(tn.tensor([0, 0]))
    optimizer = tn.sgd([variable], tn.scalar(1), 0.5)
    for step in range(140):
        tn.assign(variable, tn.scalar(0))
        tn.optimizer_step(optimizer, [tn.tensor([1, -1] if step == 0 else [0, 0])])
        sizes = np.abs(tn.download(variable).values)
        assert np.all((sizes == 0) | (sizes >= np.finfo(np.float32).tiny))
        assert step > 50 or np.all(sizes == 0.5**step)


def test_mistakes_are_named_and_change_nothing(tn):
    variable, rate = tn.variable(tn.tensor([1, 2])), tn.scalar(0.1)
    frozen, counter = tn.variable(variable, False), tn.variable(tn.tensor(0, "i64"), False)
    optimizer = tn.adamw([variable], rate)
    for words, call, *arguments in [
        ("sgd: there are no variables", tn.sgd, [], rate),
        ("sgd: variable 1 is listed twice", tn.sgd, [variable, variable], rate),
        ("sgd: variable 0 must be a float.* i64", tn.sgd, [counter], rate),
        (r"sgd: rate .* f32\[2\]", tn.sgd, [variable], variable),
        ("sgd: nesterov needs momentum", tn.sgd, [variable], rate, 0, 0, 0, True),
        ("adamw: beta2 .* but is 1", tn.adamw, [variable], rate, 0.9, 1),
        ("2 gradients for 1 variables", tn.optimizer_step, optimizer, [variable, variable]),
        (r"gradient 0 is f32\[1\].* f32\[2\]", tn.optimizer_step, optimizer, [tn.tensor([1])]),
        ("variable 0 is not trainable", tn.optimizer_step, tn.sgd([frozen], rate)),
    ]:
        with pytest.raises(TenonError, match=words):
            call(*arguments)
    assert_same_bits(tn.download(variable), array([1, 2], "f32"))


def test_minimize_refuses_a_loss_with_no_history(tn):
    weight = tn.variable(tn.tensor([1, 2]))
    optimizer = tn.adamw([weight], tn.scalar(0.5), weight_decay=0.5)
    placeholder = tn.placeholder("f32", [2])
    [output] = tn.run(tn.compile([], [tn.sum_all(weight)]), [])
    for loss, updates in [
        (tn.sum_all(tn.tensor([1, 2])), None),
        (tn.sum_all(tn.detach(weight)), None),
        (output, None),
        (tn.sum_all(tn.mul(placeholder, tn.stop_gradient(weight))), tn.updates_new()),
    ]:
        with pytest.raises(TenonError, match="minimize: the loss has no history that leads to a"):
            tn.minimize(optimizer, loss, updates)
    assert_same_bits(tn.download(weight), array([1, 2], "f32"))


def test_minimize_holds_few_of_a_recurrent_weights_gradients():
    with open_device() as device, Session(device) as fresh:
        weight = fresh.variable(fresh.tensor(np.eye(128)), True)
        state = fresh.tensor(np.ones((1, 128)))
        for _ in range(100):
            state = fresh.tanh(fresh.matmul(state, weight))
        fresh.minimize(fresh.sgd([weight], fresh.scalar(0.1)), fresh.sum_all(state), None)
        assert fresh.get_stat(device, "peak_bytes") < 20 * fresh.device_bytes(weight)
