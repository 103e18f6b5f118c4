"""Python's and torch's commonest errors in plain words. Each text is true of every error that it fits."""

import re
from collections.abc import Callable

import numpy as np
import torch

from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import raises
from grader.checks.mistakes.kinds import ClearError, Habit, Slip

_MISFIT = r"^TypeError: \S+\(\) (takes .* positional arg|missing \d+ required|got an unexpected)"
_KERAS = (
    r"has no attribute '(Dense|Input|compile|fit|predict|evaluate|layers|[gs]et_weights|trainable_\w+"
    r"|apply_gradients|reduce_(sum|mean|max))'|'Sequential' object has no attribute 'add'"
    r"|keyword argument '(learning_rate|input_shape|input_dim|units|activation|use_bias"
    r"|from_logits|training)'"
    r"|compile\(\) got an|name '(tf|keras|Dense)' is not defined"
)


def _lacks(owner: str, *, but_in: object) -> Callable[[Trial], bool]:
    """An attribute that `owner` does not have, but `but_in` does."""

    def fits(trial: Trial) -> bool:
        found = re.search(rf"({owner})'(?: object)? has no attribute '(\w+)'", trial.seen.error)
        return bool(found and hasattr(but_in, found[2]))

    return fits


def _in_line(error: str, line: str) -> Callable[[Trial], bool]:
    return lambda trial: raises(error)(trial) and bool(re.search(line, trial.seen.line))


def _either(*tests: Callable[[Trial], bool]) -> Callable[[Trial], bool]:
    return lambda trial: any(test(trial) for test in tests)


ERRORS = (
    ClearError(
        "signature",
        "The def line does not have the parameters that the exercise lists, in their order.",
        "Put the def line back as it was given: the check passes the arguments by position.",
        lambda trial: not trial.seen.line and raises(_MISFIT)(trial),
    ),
    ClearError(
        "function-overwritten",
        "A result is stored under the name of the function that makes it, so that name is no longer the "
        "function.",
        "Give the result a name of its own.",
        _in_line("not callable|^UnboundLocalError", r"\b(\w+) *= *\1\("),
    ),
    Mistake(
        "used-before-set",
        "This variable is read before the function has given it a value.",
        "Set it before the loop or the if. Assigning to a name also hides a function of the same name.",
        raises("^UnboundLocalError"),
    ),
    Slip(
        "undefined-name",
        "That name has no value at this point.",
        "Check its spelling. Use the function's own parameters, and import what you need in this cell.",
        raises("^NameError"),
    ),
    ClearError(
        "own-assertion",
        "An assert in the answer refuses an input that the exercise allows.",
        "Compare your condition with the exercise's text, and loosen it.",
        _in_line("^AssertionError", "^assert"),
    ),
    ClearError(
        "caret-for-power",
        "In Python ^ is the bitwise exclusive or, not a power.",
        "Write a power with **.",
        raises(r"bitwise_xor|operand type.s. for \^"),
    ),
    ClearError(
        "dot-on-matrix",
        "Unlike NumPy's, torch's dot takes only two flat vectors.",
        "Use the matrix product, @.",
        raises("1D tensors expected"),
    ),
    Mistake(
        "mm-on-vector",
        "torch.mm takes only matrices, and one of its arguments does not have two axes.",
        "Print both shapes. Make a flat one a column, or use @, which takes both.",
        raises("must be a matrix"),
    ),
    Mistake(
        "mv-on-column",
        "torch.mv takes a matrix and a flat vector, and its second argument is not flat.",
        "Use @, which also takes a column.",
        raises("matrix @ vector expected"),
    ),
    Habit(
        "not-called",
        "A function or method is named but not called: the brackets () are missing.",
        "Without them, Python gives you the function itself and runs nothing.",
        raises(r"builtin_function_or_method|'method'|not method|'type' object does not support the context"),
    ),
    Mistake(
        "value-called",
        "Round brackets follow a value that is not a function, so Python tries to call it.",
        "shape, T and grad take no (); an index takes []; a product needs *.",
        raises("object is not callable"),
    ),
    Slip(
        "max-returns-pair",
        "max, min, sort and topk along an axis return a pair: the values and their positions.",
        "Take .values or .indices from the pair.",
        raises(r"return_types\.(max|min|sort|topk)"),
    ),
    ClearError(
        "keras-name",
        "That is how Keras or scikit-learn does it, and PyTorch has no such name.",
        "In PyTorch you call a model itself, as in net(X), and write the training loop. Dense is nn.Linear,"
        " learning_rate is lr, and net.train() and net.eval() set the mode.",
        raises(_KERAS),
    ),
    ClearError(
        "numpy-name",
        "That is NumPy's name, and torch does not have it.",
        "For example, copy is clone in torch, astype is to, array is tensor, and power is pow.",
        _either(
            _lacks("'Tensor|'Parameter", but_in=np.ndarray),
            _lacks("module 'torch", but_in=np),
            _lacks(r"module 'torch\.random", but_in=np.random),
        ),
    ),
    Mistake(
        "torch-name-on-array",
        "This value is a NumPy array, and the code treats it as a tensor.",
        "Stay in torch, or convert it with torch.as_tensor.",
        _either(_lacks(r"'numpy\.\w+", but_in=torch.Tensor), raises(r"(not|got|:|and) '?numpy\.ndarray")),
    ),
    Mistake(
        "not-a-tensor",
        "This value is a plain Python number, list or tuple, and the code treats it as a tensor.",
        "Print its type. .item() has already made a number; torch.stack joins a list; math works on numbers.",
        _either(
            _lacks("'(?:float|int|bool|list|tuple|range)", but_in=torch.Tensor),
            raises(r"must be Tensor, not (float|int|list|tuple)|expected Tensor as element"),
            raises(
                r"operand type.*'(list|tuple)'|multiply sequence by|list indices must be .* not (tuple|list)"
            ),
        ),
    ),
    ClearError(
        "container-not-layer",
        "The weight and the bias belong to the layer, not to the Sequential around it.",
        "Index the container to reach its layer.",
        raises("'Sequential' object has no attribute '(weight|bias)'"),
    ),
    Mistake(
        "layer-without-parameters",
        "This index picks a layer that has no weight or bias.",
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
    ClearError(
        "misspelt-name",
        "The object has nothing of that name, but has something with a very similar one.",
        "Check the spelling, the capitals and any final underscore.",
        raises("^AttributeError.*[Dd]id you mean"),
    ),
    Mistake(
        "no-such-attribute",
        "This object does not have that method or attribute.",
        "Print its type. dir(...) lists what it has.",
        raises("^AttributeError.*has no attribute"),
    ),
    Mistake(
        "dtype",
        "A tensor has the wrong dtype.",
        "Print each .dtype. NumPy makes float64, whole numbers make int64, and .float() converts to float32.",
        raises(
            "same dtype|expected scalar type|Found dtype|infer output dtype|can't be cast"
            "|not implemented for '"
            "|[oO]nly Tensors of floating point|with (a|two) bool tensor|only support floating"
            "|[eE]xpected .*dtype"
        ),
    ),
    Mistake(
        "fraction-as-count",
        "A count, a size or an index must be a whole number, and this one is not.",
        "/ always gives a float, and // a whole number. A tensor of indices needs the dtype int64.",
        raises(
            "'float' object cannot be interpreted|slice indices must be|used as indices must be|of type float"
            "|indices must be integers.* not float|only integer tensors|only integers, slices"
        ),
    ),
    Mistake(
        "loop-over-number",
        "The code loops over a single number, or unpacks, indexes or takes the len of one.",
        "To repeat something n times, loop over range(n). Otherwise, print the value: where did its axis go?",
        raises(
            r"'(int|float)' object is not (iterable|subscriptable)|non-iterable (int|float)|(int"
            r"|float)' has no len|0-d(im)? tensor"
        ),
    ),
    Mistake(
        "unpacking",
        "The number of names on the left is not the number of values on the right.",
        "Print the value before you unpack it. What does each item hold?",
        raises("values to unpack"),
    ),
    ClearError(
        "no-random-access",
        "A generator or a loader gives its items one at a time: it cannot be indexed, and a generator has "
        "no len.",
        "Loop over it with for, and count in that loop.",
        raises(r"'(generator|\w*Loader|zip)' (object is not subscriptable|has no len)"),
    ),
    ClearError(
        "not-an-iterator",
        "next() needs an iterator, and this value is not one. A list or a loader only makes one when asked.",
        "Loop over it with for, or call iter(...) on it first.",
        raises("object is not an iterator"),
    ),
    ClearError(
        "cannot-be-changed",
        "A range or a tuple cannot be changed in place, for instance by a shuffle.",
        "Make a list of it first.",
        raises("'(range|tuple)' object does not support item assignment"),
    ),
    ClearError(
        "negative-step",
        "Unlike a list or a NumPy array, a tensor cannot be reversed with [::-1].",
        "Use flip, or sort with descending=True.",
        raises("step must be greater than zero"),
    ),
    Mistake(
        "no-such-axis",
        "The code names an axis that this tensor does not have.",
        "Print its shape. A flat tensor has only axis 0, and a matrix has the axes 0 and 1.",
        raises("Dimension out of range|too many indices"),
    ),
    Mistake(
        "many-for-one",
        "A tensor with several entries is used where one number is needed, as in .item() or math.log.",
        "Reduce it to one number first, or use the torch function that works entry by entry.",
        raises("cannot be converted to Scalar|only one element tensors"),
    ),
    Slip(
        "tracked-update",
        "A tracked tensor is changed in place while autograd is recording, which autograd refuses.",
        "To update a parameter, pause the recording. Otherwise make a new tensor: a = a - b, not a -= b.",
        raises("leaf Variable that requires grad"),
    ),
    Mistake(
        "tensor-as-condition",
        "A tensor with several entries is used where Python needs one True or False: if, and, or, max, min.",
        "torch.where, &, | and torch.maximum work entry by entry.",
        raises("Boolean value of Tensor|truth value of an array"),
    ),
    Mistake(
        "backward-on-many",
        "backward() starts from a single number, and this loss holds one per example.",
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
        "pieces-do-not-join",
        "cat and stack need pieces whose shapes agree, except along the axis on which they are joined.",
        "Print the shape of each piece, and check dim=.",
        raises(
            "Sizes of tensors must match|stack expects each tensor|Tensors must have same number"
            "|zero-dimensional"
        ),
    ),
    ClearError(
        "index-axes",
        "gather and scatter need an index with as many axes as the tensor.",
        "Make the flat labels a column first.",
        raises("Index tensor must have the same number of dimensions"),
    ),
    Mistake(
        "loss-arguments",
        "The loss needs scores of shape (n, q) first, and then n class indices.",
        "Print the shape and the dtype of both arguments. Keras has the labels first, but PyTorch does not.",
        raises("target tensor expected|to match target batch_size"),
    ),
    ClearError(
        "view-needs-copy",
        "view works only while the entries lie in order in memory, which a transpose changes.",
        "reshape works in either case.",
        raises("view size is not compatible"),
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
    ClearError(
        "numeric-function-on-symbol",
        "Functions from math, NumPy and torch need numbers; the arguments here are SymPy symbols.",
        "Use SymPy's own exp, log, sqrt and pi.",
        raises(
            r"Cannot convert expression to float|has no callable \w+ method"
            r"|must be Tensor, not (Symbol|Dummy|Add|Mul|Pow|Integer|Rational|Float|Half|Pi|\w*Matrix\w*)\b"
        ),
    ),
    Mistake(
        "call-arguments",
        "A function in this line is called with arguments that it does not take.",
        "Compare the call with help(...) for that function. A shape, or several tensors, go in one tuple.",
        raises(
            r"invalid combination of arg|unexpected keyword|positional argument|multiple values for"
            r"|\(\): argument|takes no"
        ),
    ),
    Mistake(
        "singular-matrix",
        "The matrix has no inverse, because its rows or columns depend on each other.",
        "Print its shape, and the shape of each factor that it is made from.",
        raises("singular|not invertible"),
    ),
    Mistake(
        "division-by-zero",
        "The divisor is 0 here.",
        "Print it, and follow it back to where it gets its value.",
        raises("^ZeroDivisionError"),
    ),
    ClearError(
        "calls-itself",
        "The function calls itself without end.",
        "Inside it, its own name means your function, and not a library's of the same name.",
        raises("^RecursionError"),
    ),
)
