"""The commonest errors of autograd, modules and optimisers, in plain words."""

from grader.checks.exercise import Mistake
from grader.checks.expectations import raises
from grader.checks.mistakes.kinds import ClearError, Slip

_KERAS = (
    r"has no attribute '(Dense|Input|compile|fit|predict|evaluate|layers|[gs]et_weights|trainable_\w+"
    r"|apply_gradients|reduce_(sum|mean|max))'|'Sequential' object has no attribute 'add'"
    r"|keyword argument '(learning_rate|input_shape|input_dim|units|activation|use_bias"
    r"|from_logits|training)'"
    r"|compile\(\) got an|name '(tf|keras|Dense)' is not defined"
)

TRAINING_ERRORS = (
    ClearError(
        "keras-name",
        "That is how Keras or scikit-learn does it, and PyTorch has no such name.",
        "In PyTorch you call a model itself, as in net(X), and write the training loop. Dense is nn.Linear,"
        " learning_rate is lr, and net.train() and net.eval() set the mode.",
        raises(_KERAS),
    ),
    ClearError(
        "container-not-layer",
        "The weight and the bias belong to the layer, not to the Sequential around it.",
        "Index the container to reach its layer.",
        raises("'Sequential' object has no attribute '(weight|bias)'"),
    ),
    Mistake(
        "layer-without-parameters",
        "The code reaches a layer that has no weight or bias.",
        "print(net) shows which layer stands at which position.",
        raises("'(Flatten|ReLU|Softmax|Dropout)' object has no attribute '(weight|bias)'"),
    ),
    ClearError(
        "backward-on-function",
        "backward() belongs to the loss's value, not to a loss function, a network or an optimiser.",
        "Keep the tensor that the loss function returns, and go backward from that.",
        raises("'((?!NoneType)[A-Z]\\w+|function)' object has no attribute 'backward'"),
    ),
    ClearError(
        "clears-a-tensor",
        "zero_grad() is a method of optimisers and networks, not of tensors.",
        "Clear the tensor's .grad itself.",
        raises("'(Tensor|Parameter)' object has no attribute 'zero_grad'"),
    ),
    ClearError(
        "gradient-set-to-number",
        "A .grad must be a tensor or None, and cannot be set to a number.",
        "Set it to None, or fill it with zeros in place.",
        raises("assigned grad expected to be a Tensor"),
    ),
    Slip(
        "tracked-update",
        "A tracked tensor is changed in place while autograd is recording, which autograd refuses.",
        "To update a parameter, pause the recording. Otherwise make a new tensor: a = a - b, not a -= b.",
        raises("leaf Variable that requires grad"),
    ),
    Mistake(
        "nothing-tracked",
        "backward() starts from a value that autograd cannot trace back to any tracked tensor.",
        "The parameters need requires_grad, and the loss must be computed from them while autograd records.",
        raises("does not require grad and does not have a grad_fn"),
    ),
    ClearError(
        "backward-on-many",
        "backward() starts from a single number, and this loss holds several.",
        "Reduce the loss to one number first.",
        raises("grad can be implicitly created only for scalar"),
    ),
    Mistake(
        "backward-twice",
        "backward() runs a second time through a graph that it has already used and freed.",
        "Compute the loss anew for each step, and keep only plain numbers from earlier steps.",
        raises("backward through the graph a second time"),
    ),
    Mistake(
        "overwritten-before-backward",
        "A tensor that backward() needs was changed in place after it had been used.",
        "Update the parameters only after backward(), and write a = a + b inside the model.",
        raises("modified by an inplace operation"),
    ),
    Mistake(
        "cuts-gradient",
        "A value is taken out of the autograd graph, so no gradient flows back through it.",
        "Look for detach(), .data, .item(), no_grad, NumPy or torch.tensor(...) around a result.",
        raises("Can't call numpy.. on Tensor that requires grad"),
    ),
    Mistake(
        "loss-arguments",
        "The loss needs scores of shape (n, q) first, and then n class indices.",
        "Print the shape and the dtype of both arguments. Keras has the labels first, but PyTorch does not.",
        raises("target tensor expected|to match target batch_size"),
    ),
    Mistake(
        "not-a-layer",
        "nn.Sequential takes finished layers, each as an argument of its own, and this argument is not one.",
        "Unlike in Keras, the layers do not go in a list. A class needs its brackets to make a layer.",
        raises("is not a Module subclass"),
    ),
    Mistake(
        "optimiser-arguments",
        "An optimiser must be given the tensors to train, such as net.parameters().",
        "Look at its first argument.",
        raises("optimizer can only optimize|given to the optimizer|optimize a non-leaf|empty parameter list"),
    ),
    ClearError(
        "module-not-initialised",
        "A subclass of nn.Module must run the __init__ of nn.Module before it stores layers or parameters.",
        "Begin your __init__ with super().__init__().",
        raises(r"before Module.__init__"),
    ),
    ClearError(
        "no-forward",
        "Calling a module runs its method forward, and this class has none.",
        "Check its spelling and its indentation. What Keras names call is forward here.",
        raises('missing the required "forward"'),
    ),
)
