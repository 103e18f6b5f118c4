# Answers that learners give, written afresh for this course (model-labelled).
# Each cell is headed "right|wrong FUNCTION [MISTAKE]: what it does" and replaces that function's answer cell.
# The notebooks state the contracts that they are judged by.

# %% right synthetic_data: randn and the @ operator
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + b + 0.01 * torch.randn(num_examples)).unsqueeze(1)

# %% right synthetic_data: NumPy's generator, cast to float32
def synthetic_data(w, b, num_examples):
    import numpy as np
    X = torch.tensor(np.random.normal(size=(num_examples, len(w))), dtype=torch.float32)
    noise = torch.tensor(np.random.normal(0, 0.01, (num_examples, 1)), dtype=torch.float32)
    return X, X @ w.reshape(-1, 1) + b + noise

# %% wrong synthetic_data variance-for-deviation: takes 0.01 for the variance
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, (X @ w + b + 0.1 * torch.randn(num_examples)).unsqueeze(1)

# %% wrong synthetic_data uniform-features: uniform features
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    return X, (X @ w + b + 0.01 * torch.randn(num_examples)).unsqueeze(1)

# %% wrong synthetic_data flat-labels: labels left flat
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    return X, X @ w + b + 0.01 * torch.randn(num_examples)

# %% right data_iter: randperm and split
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(len(features)).split(batch_size):
        yield features[rows], labels[rows]

# %% right data_iter: returns a list, shuffled by Python's generator
def data_iter(batch_size, features, labels):
    import random
    order = random.sample(range(len(labels)), len(labels))
    parts = [order[k:k + batch_size] for k in range(0, len(order), batch_size)]
    return [(features[part], labels[part]) for part in parts]

# %% wrong data_iter no-shuffle: never shuffles
def data_iter(batch_size, features, labels):
    yield from zip(features.split(batch_size), labels.split(batch_size))

# %% wrong data_iter drops-last: drops the short last batch
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for k in range(len(features) // batch_size):
        rows = order[k * batch_size:(k + 1) * batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter one-batch: yield stands outside the loop
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(len(features)).split(batch_size):
        batch = features[rows], labels[rows]
    yield batch

# %% wrong data_iter same-every-call: seeds itself, so every epoch has the same order
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features), generator=torch.Generator().manual_seed(0))
    for rows in order.split(batch_size):
        yield features[rows], labels[rows]

# %% right linreg: mm
def linreg(X, w, b):
    return X.mm(w) + b

# %% wrong linreg no-bias: no bias
def linreg(X, w, b):
    return X @ w

# %% wrong linreg cuts-gradient: cuts the gradient
def linreg(X, w, b):
    return (X @ w + b).detach()

# %% right squared_loss: view_as and square
def squared_loss(y_hat, y):
    return 0.5 * (y.view_as(y_hat) - y_hat).square()

# %% wrong squared_loss broadcast: flat labels broadcast to n by n
def squared_loss(y_hat, y):
    return 0.5 * (y_hat - y).square()

# %% wrong squared_loss no-half: no half
def squared_loss(y_hat, y):
    return (y_hat - y.view_as(y_hat)).square()

# %% wrong squared_loss reduced: takes the mean, which sgd then divides again
def squared_loss(y_hat, y):
    return 0.5 * (y_hat - y.view_as(y_hat)).square().mean()

# %% right sgd: through .data, gradient set to None
def sgd(params, lr, batch_size):
    for p in params:
        p.data = p.data - p.grad * (lr / batch_size)
        p.grad = None

# %% right sgd: warns and prints on the way
def sgd(params, lr, batch_size):
    import warnings
    warnings.warn("remember to tune lr")
    for p in params:
        p.data.sub_(p.grad, alpha=lr / batch_size)
        p.grad.zero_()
    print("step", end="\r")

# %% wrong sgd rebinds: rebinds the loop name, so nothing moves
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            step = lr * p.grad / batch_size
            p.grad.zero_()
            p = p - step

# %% wrong sgd gradient-kept: never clears the gradient
def sgd(params, lr, batch_size):
    for p in params:
        p.data -= lr * p.grad / batch_size

# %% wrong sgd no-division: never divides by the batch size
def sgd(params, lr, batch_size):
    for p in params:
        p.data -= lr * p.grad
        p.grad.zero_()

# %% wrong sgd tracked-update: updates a leaf with gradient tracking on
def sgd(params, lr, batch_size):
    for p in params:
        p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% right load_array: shuffle by position
def load_array(arrays, size, is_train=True):
    from torch.utils.data import DataLoader, TensorDataset
    return DataLoader(TensorDataset(*arrays), size, is_train)

# %% wrong load_array shuffles-test-data: ignores is_train
def load_array(data_arrays, batch_size, is_train=True):
    from torch.utils.data import DataLoader, TensorDataset
    return DataLoader(TensorDataset(*data_arrays), batch_size, shuffle=True)

# %% wrong load_array tuple-not-unpacked: tuple not unpacked
def load_array(data_arrays, batch_size, is_train=True):
    from torch.utils.data import DataLoader, TensorDataset
    return DataLoader(TensorDataset(data_arrays), batch_size, shuffle=is_train)

# %% right softmax: row maximum
def softmax(X):
    e = (X - X.amax(-1, keepdim=True)).exp()
    return e / e.sum(-1, keepdim=True)

# %% wrong softmax overflow: overflows on large scores
def softmax(X):
    return X.exp() / X.exp().sum(1, keepdim=True)

# %% wrong softmax normalises-columns: normalises the columns
def softmax(X):
    e = (X - X.amax(0, keepdim=True)).exp()
    return e / e.sum(0, keepdim=True)

# %% wrong softmax ready-made: calls the function that it was to write
def softmax(X):
    return torch.softmax(X, dim=1)

# %% right cross_entropy: gather, giving a column
def cross_entropy(y_hat, y):
    return -y_hat.gather(1, y[:, None]).log()

# %% right cross_entropy: a tiny epsilon
def cross_entropy(y_hat, y):
    return -(y_hat[torch.arange(len(y)), y] + 1e-12).log()

# %% wrong cross_entropy no-minus: no minus sign
def cross_entropy(y_hat, y):
    return y_hat[torch.arange(len(y)), y].log()

# %% wrong cross_entropy whole-columns: selects whole columns
def cross_entropy(y_hat, y):
    return -y_hat[:, y].log()

# %% wrong cross_entropy softmax-twice: applies softmax a second time
def cross_entropy(y_hat, y):
    return y_hat.logsumexp(1) - y_hat[torch.arange(len(y)), y]

# %% right accuracy: a Python int
def accuracy(y_hat, y):
    return int(torch.eq(y_hat.argmax(-1), y).sum())

# %% wrong accuracy fraction: a fraction where the count is asked for
def accuracy(y_hat, y):
    return (y_hat.argmax(1) == y).float().mean().item()

# %% wrong accuracy broadcast: a column against a flat vector broadcasts
def accuracy(y_hat, y):
    return float((y_hat.argmax(1, keepdim=True) == y).sum())
