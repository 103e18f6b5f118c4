"""Answers whose verdicts and causes `make test-all` asserts. They are model-written and model-labelled."""

# %% right linreg: einsum, then the bias
def linreg(X, w, b):
    return torch.einsum("nd,dk->nk", X, w) + b

# %% right linreg: einsum with named axes
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    # n = examples, d = features, o = the single output
    weighted = torch.einsum("nd,do->no", X, w)
    return weighted + b

# %% right linreg: einsum, then the bias
def linreg(X, w, b):
    weighted = torch.einsum("nd,dk->nk", X, w)
    return weighted + b

# %% right linreg: einsum, then the bias added separately
def linreg(X, w, b):
    weighted = torch.einsum("ij,jk->ik", X, w)
    return torch.add(weighted, b)

# %% right linreg: broadcast product summed over the features
def linreg(X, w, b):
    return (X * w.T).sum(dim=-1, keepdim=True).add(b)

# %% right linreg: addmm in one call
def linreg(X, w, b):
    return torch.addmm(b, X, w)

# %% right linreg: broadcast product summed over the features
def linreg(X, w, b):
    terms = X * w.T
    return terms.sum(dim=1, keepdim=True) + b

# %% right linreg: torch.mm with a named intermediate
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    weighted = torch.mm(X, w)
    return torch.add(weighted, b)

# %% wrong linreg bias-per-feature: the bias is added to every term before the sum, so it counts d times
def linreg(X, w, b):
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg cuts-gradient: rebuilds the result with torch.tensor from Python numbers, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        preds.append([(row @ w + b).item()])
    return torch.tensor(preds)

# %% wrong linreg lost-axis+no-bias: TWO the bias is left out; and the sum has no keepdim, so the result is flat
def linreg(X, w, b):
    return (X * w.T).sum(1)

# %% wrong linreg added-every-round: bias added inside the loop, once for every feature
def linreg(X, w, b):
    numRows, numCols = X.shape
    result = torch.zeros(numRows, 1)
    for j in range(numCols):
        result = result + X[:, j:j + 1] * w[j] + b
    return result

# %% wrong linreg not-a-column: row sums without keepdim, so the result is flat
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    # like SUMPRODUCT on every row
    products = X * w.T
    return products.sum(dim=1) + b

# %% wrong linreg missing-transpose+no-bias: TWO the bias is left out; and the result is a row instead of a column
def linreg(X, w, b):
    # w^T x from the lecture
    yhat = torch.matmul(w.t(), X.t())
    return yhat

# %% wrong linreg bias-per-feature: adds the bias to each product before summing, so it counts d times
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    terms = X * w.T + b
    return terms.sum(dim=1, keepdim=True)

# %% wrong linreg cuts-gradient: collects the rows with torch.tensor, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        value = torch.dot(row, w[:, 0]) + b[0]
        preds.append([value.item()])
    return torch.tensor(preds)

# %% wrong linreg not-a-column: copies w^T x literally and returns a row of shape (1, n)
def linreg(X, w, b):
    # y = w^T x + b
    return torch.mm(w.t(), X.t()) + b

# %% wrong linreg needs-other-shape+no-bias: TWO leaves out the bias; and returns a flat vector
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    y_hat = torch.mv(X, w.flatten())
    return y_hat

# %% wrong linreg dot-on-matrix: torch.dot used like np.dot, but it only takes flat vectors
def linreg(X, w, b):
    yhat = torch.dot(X, w) + b
    return yhat

# %% wrong linreg cuts-gradient: predictions rebuilt from Python floats, which cuts the graph
def linreg(X, w, b):
    answers = []
    for row in X:
        value = row @ w + b
        answers.append([value.item()])
    return torch.tensor(answers)

# %% wrong linreg swapped: the ones column comes first, as in R, but the bias is stacked last
def linreg(X, w, b):
    design = torch.cat([torch.ones(len(X), 1, dtype=X.dtype), X], dim=1)
    beta = torch.cat([w, b.reshape(1, 1)], dim=0)
    return design @ beta

# %% wrong linreg missing-transpose+no-bias: TWO returns a row instead of a column; and the bias is left out
def linreg(X, w, b):
    wt = w.t()
    return wt.mm(X.t())

# %% wrong linreg bias-per-feature: bias is added to every feature's term, so it counts d times
def linreg(X, w, b):
    return (X * w.T + b).sum(dim=1, keepdim=True)

# %% wrong linreg not-a-column: follows w^T x literally and returns a row
def linreg(X, w, b):
    return w.T @ X.T + b

# %% wrong linreg cuts-gradient: b.item() cuts the bias out of the graph
def linreg(X, w, b):
    return torch.mm(X, w) + b.item()

# %% wrong linreg swapped: column of ones goes first but the bias goes last
def linreg(X, w, b):
    A = torch.cat([torch.ones(len(X), 1, dtype=X.dtype), X], dim=1)
    theta = torch.cat([w, b.reshape(1, 1)])
    return A @ theta

# %% wrong linreg lost-axis: TWO averages the weighted features instead of summing; and no keepdim so the result is flat
def linreg(X, w, b):
    return (X * w.T).mean(dim=1) + b

# %% wrong linreg dot-on-matrix: np.dot habit; torch.dot takes only flat vectors
def linreg(X, w, b):
    y_hat = torch.dot(X, w) + b
    return y_hat

# %% wrong linreg cuts-gradient: rebuilds the rows with torch.tensor, which cuts the graph
def linreg(X, w, b):
    preds = []
    for row in X:
        preds.append((row @ w + b).item())
    return torch.tensor(preds).reshape(-1, 1)

# %% wrong linreg not-a-column+no-bias: TWO bias left out; result squeezed flat
def linreg(X, w, b):
    out = torch.matmul(X, w)
    return out.squeeze(1)

# %% wrong linreg product-reversed: copies w^T x literally, so the shapes do not multiply
def linreg(X, w, b):
    y_hat = w.T @ X + b
    return y_hat

# %% wrong linreg not-a-column+no-bias: TWO bias left out; result squeezed to a flat vector
def linreg(X, w, b):
    out = torch.mm(X, w)
    return out.squeeze(1)

# %% wrong linreg elementwise-product: entrywise product in place of the matrix product
def linreg(X, w, b):
    """The predictions for the rows of X, as a column."""
    y_hat = X * w + b
    return y_hat

# %% wrong linreg product-reversed: copies w transposed times x from the one-example formula
def linreg(X, w, b):
    return torch.matmul(w.T, X) + b

# %% wrong linreg elementwise-product: multiplies entry by entry with w.T and never sums
def linreg(X, w, b):
    return X * w.T + b

# %% wrong linreg not-a-column+no-bias: TWO the bias is left out; the result is flattened
def linreg(X, w, b):
    return (X @ w).squeeze()

# %% right synthetic_data: torch.normal around the exact labels
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    exact = torch.mv(X, w) + b
    return X, torch.normal(exact, 0.01).unsqueeze(1)

# %% right synthetic_data: numpy generator, converted at the end
import numpy as np

def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    beta = np.array(w.tolist())
    design = rng.standard_normal((num_examples, beta.size))
    response = design @ beta + b + rng.normal(loc=0.0, scale=0.01, size=num_examples)
    return torch.from_numpy(design).float(), torch.from_numpy(response[:, None]).float()

# %% right synthetic_data: NumPy generator, converted to float32 at the end
import numpy as np

def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    coef = w.detach().numpy()
    X = rng.standard_normal((num_examples, coef.size))
    y = X.dot(coef) + b + rng.normal(loc=0, scale=0.01, size=num_examples)
    return torch.from_numpy(X).float(), torch.from_numpy(y).float().unsqueeze(1)

# %% right synthetic_data: NumPy generator, converted to float32 at the end
import numpy as np

def synthetic_data(w, b, num_examples):
    rng = np.random.default_rng()
    coef = np.array(w.tolist())
    X = rng.standard_normal((num_examples, coef.size))
    y = rng.normal(loc=X.dot(coef) + b, scale=0.01)
    return torch.from_numpy(X).float(), torch.from_numpy(y[:, np.newaxis]).float()

# %% right synthetic_data: labels sampled from a Normal distribution object
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    centre = torch.mv(X, w.float()) + b
    return X, torch.distributions.Normal(centre, 0.01).sample()[:, None]

# %% right synthetic_data: labels drawn around their means with torch.normal
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    means = (X * w).sum(1, keepdim=True) + b
    return X, torch.normal(means, 0.01)

# %% right synthetic_data: labels drawn from a normal centred on the exact values
def synthetic_data(w, b, num_examples):
    X = torch.empty(num_examples, w.numel()).normal_()
    exact = (X * w).sum(1, keepdim=True) + b
    return X, torch.normal(exact, 0.01)

# %% right synthetic_data: NumPy generator, converted to float32
import numpy as np

def synthetic_data(w, b, num_examples):
    X = torch.from_numpy(np.random.randn(num_examples, len(w))).float()
    eps = torch.from_numpy(np.random.normal(0, 0.01, num_examples)).float()
    return X, (X @ w.float() + b + eps).unsqueeze(1)

# %% right synthetic_data: flat labels with noise added in place, reshaped at the end
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = torch.mv(X, w.float()) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y.unsqueeze(1)

# %% right synthetic_data: NumPy generator, converted
def synthetic_data(w, b, num_examples):
    import numpy as np
    rng = np.random.default_rng()
    X = torch.from_numpy(rng.standard_normal((num_examples, len(w)))).float()
    return X, torch.normal(X.mv(w) + b, 0.01)[:, None]

# %% wrong synthetic_data uniform-noise: the noise comes from rand_like, so it is uniform and not normal
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w[:, None] + b
    return X, y + 0.01 * torch.rand_like(y)

# %% wrong synthetic_data dtype: NumPy draws are converted without a cast, so X and y are float64
import numpy as np

def synthetic_data(w, b, num_examples):
    X = np.random.randn(num_examples, len(w))
    y = X.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(X), torch.from_numpy(y.reshape(-1, 1))

# %% wrong synthetic_data broadcast: a column of noise is added to flat labels, so y broadcasts to (n, n)
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, w.shape[0])
    eps = torch.randn(num_examples, 1) * 0.01
    y = X @ w + b + eps
    return X, y

# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO the features are uniform (rand); and the noise is scaled by the variance 0.0001
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    X = torch.rand(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b + sigma**2 * torch.randn(num_examples, 1)
    return X, y

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
import random

def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.randn(num_examples, len(w))
    epsilon = random.gauss(0, 0.01)
    y = X @ w + b + epsilon
    return X, y.reshape(num_examples, 1)

# %% wrong synthetic_data variance-for-deviation: passes the variance where torch.normal wants the standard deviation
def synthetic_data(w, b, num_examples):
    sigma = 0.01
    d = w.numel()
    X = torch.normal(0.0, 1.0, (num_examples, d))   # N(0, 1)
    eps = torch.normal(0.0, sigma**2, (num_examples, 1))   # N(0, sigma^2)
    return X, linreg(X, w.view(d, 1), b) + eps

# %% wrong synthetic_data broadcast: flat clean labels plus column noise broadcast to n by n
def synthetic_data(w, b, num_examples):
    inputs = torch.randn(num_examples, w.shape[0])
    clean = torch.mv(inputs, w) + b
    jitter = torch.randn(num_examples, 1) / 100
    return inputs, clean + jitter

# %% wrong synthetic_data flat-labels+uniform-features: TWO features are uniform from torch.rand; and the labels are left flat
def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.rand((num_examples, len(w)))
    y = torch.matmul(X, w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y

# %% wrong synthetic_data shared-noise: one noise draw is shared by all labels
def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.randn(num_examples, len(w))
    epsilon = torch.normal(0.0, 0.01, size=(1,))
    y = linreg(X, w.reshape(-1, 1), b) + epsilon
    return X, y

# %% wrong synthetic_data uniform-noise: the noise is uniform, from rand_like
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.randn((num_examples, d))
    clean = (X @ w + b).unsqueeze(-1)
    return X, clean + 0.01 * torch.rand_like(clean)

# %% wrong synthetic_data broadcast: flat signal plus column noise broadcasts to n by n
def synthetic_data(w, b, num_examples):
    n = num_examples
    X = torch.normal(0, 1, (n, w.numel()))
    noise = torch.normal(0, 0.01, (n, 1))
    y = torch.matmul(X, w) + b + noise
    return X, y

# %% wrong synthetic_data flat-labels+variance-for-deviation: TWO takes 0.01 as the variance, so the deviation is 0.1; and leaves y flat
import math

def synthetic_data(w, b, num_examples):
    std = math.sqrt(0.01)
    X = torch.randn(num_examples, w.size(0))
    y = X @ w + b
    y += std * torch.randn(num_examples)
    return X, y

# %% wrong synthetic_data shared-noise: one noise draw is shared by all the labels
import random

def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    eps = random.gauss(0, 0.01)
    y = X @ w + b + eps
    return X, y.unsqueeze(1)

# %% wrong synthetic_data noisy-features: the noise is added to the features after the labels are made, not to the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, w.numel())
    y = linreg(X, w[:, None], b)
    measured = X + 0.01 * torch.randn_like(X)
    return measured, y

# %% wrong synthetic_data variance-for-deviation: takes the square root of 0.01 as if it were the variance
def synthetic_data(w, b, num_examples):
    N, D = num_examples, w.shape[0]
    X = torch.randn(N, D)
    e = 0.01 ** 0.5 * torch.randn(N, 1)
    y = X @ w.reshape(D, 1) + b + e
    return X, y

# %% wrong synthetic_data dtype: NumPy's float64 is never converted to float32
import numpy as np

def synthetic_data(w, b, num_examples):
    X = np.random.randn(num_examples, len(w))
    y = X @ w.numpy() + b + np.random.normal(0, 0.01, num_examples)
    return torch.tensor(X), torch.tensor(y).reshape(-1, 1)

# %% wrong synthetic_data flat-labels+uniform-features: TWO the features are uniform, not normal; and the labels are flat
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    y = torch.mv(X, w) + b + torch.randn(num_examples) / 100
    return X, y

# %% wrong synthetic_data noisy-features: noise is added to the features before the product, so it scales with w
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = (X + 0.01 * torch.randn_like(X)) @ w + b
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data uniform-noise: rand_like gives uniform noise
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b
    return X, y + 0.01 * torch.rand_like(y)

# %% wrong synthetic_data feature-spread: the standard deviation 0.01 is used for the features too
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 0.01, (num_examples, len(w)))
    y = torch.matmul(X, w) + b
    y += torch.normal(0, 0.01, y.shape)
    return X, y.reshape((-1, 1))

# %% wrong synthetic_data no-bias: TWO one noise draw shared by all labels; and the bias is left out
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    eps = 0.01 * torch.randn(1)
    return X, (X @ w + eps).unsqueeze(1)

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    eps = 0.01 * torch.randn(1)
    y = X @ w + b + eps
    return X, y.unsqueeze(1)

# %% wrong synthetic_data uniform-noise: rand_like makes the noise uniform, not normal
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.normal(0, 1, (num_examples, d))
    y = torch.mm(X, w.view(d, 1)) + b
    y += torch.rand_like(y) * 0.01
    return X, y

# %% wrong synthetic_data dtype: NumPy draws leave the tensors float64
def synthetic_data(w, b, num_examples):
    import numpy as np
    X = np.random.randn(num_examples, len(w))
    y = X.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(X), torch.from_numpy(y[:, None])

# %% wrong synthetic_data fixed-size+variance-for-deviation: TWO number of features fixed at 2; variance used as the noise's standard deviation
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, 2)
    noise = torch.normal(0, 0.01 ** 2, (num_examples, 1))
    return X, X @ w.reshape(-1, 1) + b + noise

# %% wrong synthetic_data uniform-noise: the noise is drawn with rand, uniform instead of normal
def synthetic_data(w, b, num_examples):
    n, d = num_examples, len(w)
    X = torch.randn(n, d)
    eps = torch.rand(n, 1) * 0.01
    return X, X @ w.view(d, 1) + b + eps

# %% wrong synthetic_data broadcast: flat signal plus column noise broadcasts to n by n before the reshape
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, len(w)))
    y = torch.matmul(X, w) + b
    y = y + torch.normal(0, 0.01, (num_examples, 1))
    return X, y.reshape((-1, 1))

# %% wrong synthetic_data dtype: NumPy draws left as float64
import numpy as np
def synthetic_data(w, b, num_examples):
    xs = np.random.randn(num_examples, len(w))
    ys = xs.dot(w.numpy()) + b + np.random.normal(0, 0.01, num_examples)
    return torch.from_numpy(xs), torch.from_numpy(ys[:, None])

# %% wrong synthetic_data flat-labels: TWO one noise draw shared by all labels; labels left flat
def synthetic_data(w, b, num_examples):
    feats = torch.randn(num_examples, w.shape[0])
    noise = 0.01 * torch.randn(1)
    targets = feats @ w + b + noise
    return feats, targets

# %% wrong synthetic_data broadcast: column of noise added to flat labels broadcasts to n by n
def synthetic_data(w, b, num_examples):
    """Random features X, and a column y of labels that follow the model up to noise."""
    X = torch.randn(num_examples, len(w))
    noise = torch.randn(num_examples, 1) * 0.01
    y = X @ w + b + noise
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data shared-noise: one noise draw shared by all the labels
def synthetic_data(w, b, num_examples):
    X = torch.normal(0, 1, (num_examples, w.shape[0]))
    y = torch.mv(X, w) + b
    y += torch.normal(0, 0.01, (1,))
    return X, y[:, None]

# %% wrong synthetic_data flat-labels+uniform-features: TWO features are uniform, not normal; labels left flat
def synthetic_data(w, b, num_examples):
    d = len(w)
    X = torch.rand(num_examples, d)
    y = X @ w + b + 0.01 * torch.randn(num_examples)
    return X, y

# %% wrong synthetic_data broadcast: flat signal plus a column of noise broadcasts to a square
def synthetic_data(w, b, num_examples):
    d = w.shape[0]
    X = torch.randn(num_examples, d)
    eps = torch.randn(num_examples, 1) * 0.01
    y = X @ w + b + eps
    return X, y

# %% wrong synthetic_data shared-noise: one noise draw shared by all labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    noise = 0.01 * torch.randn(1)
    return X, (X @ w + b + noise).reshape(-1, 1)

# %% wrong synthetic_data shared-noise: one noise draw is shared by all labels
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(1)
    return X, y.reshape(-1, 1)

# %% wrong synthetic_data broadcast: a column of noise is added to flat labels and broadcasts to (n, n)
def synthetic_data(w, b, num_examples):
    X = torch.randn(num_examples, len(w))
    y = X @ w + b + 0.01 * torch.randn(num_examples, 1)
    return X, y

# %% wrong synthetic_data uniform-features+variance-for-deviation: TWO features are uniform (rand); the noise has the variance as its deviation
def synthetic_data(w, b, num_examples):
    X = torch.rand(num_examples, len(w))
    y = X @ w.reshape(-1, 1) + b
    return X, y + torch.normal(0, 0.01**2, y.shape)

# %% right squared_loss: an explicit test for flat labels
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y[:, None]
    r = y_hat - y
    return r * r / 2

# %% right squared_loss: unsqueezes flat labels in a branch, multiplies the residual by itself
def squared_loss(y_hat: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    target = y.unsqueeze(1) if y.ndim == 1 else y
    resid = y_hat - target
    return resid * resid * 0.5

# %% right squared_loss: unsqueezes flat labels in a branch, multiplies the residual by itself
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y.unsqueeze(1)
    r = y_hat - y
    return 0.5 * r * r

# %% right squared_loss: one example at a time, then stacked
def squared_loss(y_hat, y):
    pieces = []
    for guess, truth in zip(y_hat, y):
        miss = guess - truth
        pieces.append(miss * miss / 2)
    return torch.stack(pieces)

# %% right squared_loss: flat residuals times themselves, reshaped at the end
def squared_loss(y_hat, y):
    r = y.ravel() - y_hat.ravel()
    return torch.einsum("i,i->i", r, 0.5 * r).reshape_as(y_hat)

# %% right squared_loss: method chain with reshape_as
def squared_loss(y_hat, y):
    return y.reshape_as(y_hat).sub(y_hat).square().mul(0.5)

# %% right squared_loss: reshape_as and a product of residuals
def squared_loss(y_hat, y):
    r = y_hat - y.reshape_as(y_hat)
    return 0.5 * r * r

# %% wrong squared_loss broadcast: the result of reshape is thrown away, so flat labels broadcast to (n, n)
def squared_loss(y_hat, y):
    y.reshape(y_hat.shape)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square, which gives a quarter
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.view(-1, 1)))

# %% wrong squared_loss caret-for-power: writes ^ for the power, as in R, which is XOR and fails on floats
def squared_loss(y_hat, y):
    res = y_hat - y.reshape(-1, 1)
    return (res ^ 2) / 2

# %% wrong squared_loss both-flattened+no-half: TWO the half is missing; and both are flattened, so the result is (n,)
def squared_loss(y_hat, y):
    return (y_hat.flatten() - y.flatten()).pow(2)

# %% wrong squared_loss broadcast: the result of reshape is thrown away
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    if y.shape != y_hat.shape:
        y.reshape(y_hat.shape)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return torch.square(1 / 2 * diff)

# %% wrong squared_loss changes-input: reshapes the caller's labels in place
def squared_loss(y_hat, y):
    # labels have to be a column too
    if len(y.size()) == 1:
        y.unsqueeze_(1)
    fehler = y_hat - y
    return 0.5 * fehler.pow(2)

# %% wrong squared_loss reduced: TWO no half; and averages over the examples
def squared_loss(y_hat, y):
    n = len(y)
    errors = y_hat.flatten() - y.flatten()
    SSE = torch.sum(errors ** 2)
    return SSE / n

# %% wrong squared_loss half-inside-square: halves inside the square, giving a quarter
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.view_as(y_hat)))

# %% wrong squared_loss changes-input: unsqueeze_ changes the shape of the caller's labels
def squared_loss(y_hat, y):
    if len(y.shape) < 2:
        y.unsqueeze_(-1)
    diff = y_hat - y
    return diff.pow(2) / 2

# %% wrong squared_loss needs-other-shape+no-half: TWO no half; and flattens both, so the result is flat
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    pred = y_hat.flatten()
    true = y.flatten()
    return (pred - true) ** 2

# %% wrong squared_loss broadcast: .T does not turn flat labels into a column, so they broadcast to a table
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y = y.t()
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square, giving a quarter
def squared_loss(y_hat, y):
    res = y_hat - y.view(-1, 1)
    return torch.square(0.5 * res)

# %% wrong squared_loss changes-input: reshapes the caller's labels in place
def squared_loss(y_hat, y):
    if y.ndim == 1:
        y.unsqueeze_(1)
    return (y_hat - y).pow(2) / 2

# %% wrong squared_loss divided-by-count: divides each loss by n, from the formula for the mean loss
def squared_loss(y_hat, y):
    m = y_hat.shape[0]
    err = y_hat - y.reshape(m, 1)
    return 1 / (2 * m) * err ** 2

# %% wrong squared_loss both-flattened+no-half: TWO the result is flat, not in the shape of y_hat; and the half is missing
def squared_loss(y_hat, y):
    resid = y.ravel() - y_hat.ravel()
    return resid ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return torch.square(0.5 * (y_hat - y.reshape(y_hat.shape)))

# %% wrong squared_loss changes-input: unsqueeze_ changes the shape of the caller's labels
def squared_loss(y_hat, y):
    if y.dim() == 1:
        y.unsqueeze_(1)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss divided-by-count: divides each loss by n, as in the formula for L
def squared_loss(y_hat, y):
    n = len(y)
    return (y_hat - y.reshape(n, 1)) ** 2 / (2 * n)

# %% wrong squared_loss needs-other-shape+no-half: TWO reshapes the predictions to the labels' shape; and no half
def squared_loss(y_hat, y):
    return (y_hat.reshape(y.shape) - y).pow(2)

# %% wrong squared_loss half-inside-square: the half is inside the square, giving a quarter
def squared_loss(y_hat, y):
    r = y_hat - y.view(-1, 1)
    return torch.pow(r / 2, 2)

# %% wrong squared_loss changes-input: unsqueeze_ changes the shape of the caller's labels
def squared_loss(y_hat, y):
    if y.ndim == 1:
        y.unsqueeze_(1)
    return (y_hat - y) ** 2 / 2

# %% wrong squared_loss reduced+no-half: TWO no half; takes the mean
def squared_loss(y_hat, y):
    diff = y_hat - y.reshape(y_hat.shape)
    return torch.mean(diff * diff)

# %% wrong squared_loss caret-for-power: caret used for the power
def squared_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return (diff ^ 2) / 2

# %% wrong squared_loss divided-by-count: divides by 2n as in the cost of the whole data set
def squared_loss(y_hat, y):
    m = y_hat.shape[0]
    return torch.square(y_hat - y.reshape(m, 1)) / (2 * m)

# %% wrong squared_loss no-half: TWO always unsqueezes, so column labels get a third axis; no half
def squared_loss(y_hat, y):
    target = y.unsqueeze(1)
    return (y_hat - target).pow(2)

# %% wrong squared_loss broadcast: reshapes the labels but throws the result away
def squared_loss(y_hat, y):
    """Half the squared error of each example, in the shape of y_hat."""
    y.reshape(y_hat.shape)
    return 0.5 * (y_hat - y) ** 2

# %% wrong squared_loss reduced+no-half: TWO no half; returns the mean, not each example's loss
def squared_loss(y_hat, y):
    diff = y_hat - y.view(-1, 1)
    return torch.mean(diff * diff)

# %% wrong squared_loss other-shape: squeezes the predictions, so column labels broadcast and the shape is lost
def squared_loss(y_hat, y):
    return (y_hat.squeeze() - y) ** 2 / 2

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return ((y_hat - y.view(-1, 1)) / 2) ** 2

# %% wrong squared_loss half-inside-square: the half is inside the square
def squared_loss(y_hat, y):
    return (0.5 * (y_hat - y.view_as(y_hat))) ** 2

# %% wrong squared_loss reduced+no-half: TWO no half; takes the mean
def squared_loss(y_hat, y):
    return ((y_hat - y.reshape(-1, 1)) ** 2).mean()

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2 * var)) / sympy.sqrt(2 * sympy.pi * var)
    const = sympy.log(2 * sympy.pi * var) / 2
    return p, const + (y - y_hat)**2 / (2 * var), n * const + S / (2 * var), sympy.sqrt(S / n)

# %% right gaussian_likelihood_steps: lets SymPy take the log and solve for sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt

    z = (y - y_hat) / sigma
    pdf = exp(-z**2 / 2) / (sigma * sqrt(2 * pi))
    surprise = -log(pdf)
    nll = n * log(2 * pi * sigma**2) / 2 + S / (2 * sigma**2)
    v = sympy.Dummy("v", positive=True)
    best_variance = sympy.solve(sympy.diff(nll.subs(sigma, sqrt(v)), v), v)[0]
    return pdf, surprise, nll, sqrt(best_variance)

# %% right gaussian_likelihood_steps: works with the variance, lets SymPy take the log
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt

    var = sigma**2
    p = exp(-(y_hat - y) ** 2 / (2 * var)) / sqrt(2 * pi * var)
    total = n * log(2 * pi * var) / 2 + S / (2 * var)
    return p, -log(p), total, sqrt(S) / sqrt(n)

# %% right gaussian_likelihood_steps: written with the variance and the precision, sigma found by solve
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    half = sympy.Rational(1, 2)
    precision = 1 / sigma**2
    density = sympy.sqrt(precision / (2 * sympy.pi)) * sympy.E ** (-half * precision * (y_hat - y) ** 2)
    constant = half * sympy.log(2 * sympy.pi) + sympy.log(sigma)
    one = constant + half * precision * (y_hat - y) ** 2
    everything = n * constant + half * precision * S
    variance = sympy.Symbol("v")
    best_variance = sympy.solve(n * variance - S, variance)[0]
    return [density, one, everything, best_variance**half]

# %% right gaussian_likelihood_steps: written with the variance and rational powers, in a list
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    half = sympy.Rational(1, 2)
    v = sigma**2
    c = 2 * sympy.pi * v
    return [
        c**-half * sympy.E ** (-half * (y - y_hat) ** 2 / v),
        half * (sympy.log(c) + (y - y_hat) ** 2 / v),
        half * (n * sympy.log(c) + S / v),
        (S / n) ** half,
    ]

# %% right gaussian_likelihood_steps: variance form, with sympy.Rational
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    half, var = sympy.Rational(1, 2), sigma**2
    p = (2 * sympy.pi * var) ** -half * sympy.exp(-half * (y - y_hat) ** 2 / var)
    one = half * (sympy.log(2 * sympy.pi * var) + (y - y_hat) ** 2 / var)
    total = half * (n * sympy.log(2 * sympy.pi * var) + S / var)
    return [p, one, total, (S / n) ** half]

# %% right gaussian_likelihood_steps: written with the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2 * var)) / sympy.sqrt(2 * sympy.pi * var)
    const = sympy.log(2 * sympy.pi * var) / 2
    return [p, const + (y - y_hat)**2 / (2 * var), n * const + S / (2 * var), sympy.sqrt(S / n)]

# %% right gaussian_likelihood_steps: lets SymPy take the logarithm, uses the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = sympy.exp(-(y - y_hat)**2 / (2 * var)) / sympy.sqrt(2 * sympy.pi * var)
    total = n * sympy.log(2 * sympy.pi * var) / 2 + S / (2 * var)
    return [p, -sympy.log(p), total, sympy.sqrt(S) / sympy.sqrt(n)]

# %% right gaussian_likelihood_steps: variance form, with imported names
from sympy import exp, log, pi, sqrt

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    p = exp(-((y - y_hat) ** 2) / (2 * var)) / sqrt(2 * pi * var)
    return [p, -log(p), n * log(2 * pi * var) / 2 + S / (2 * var), sqrt(S) / sqrt(n)]

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 divides by n - 1, as for the sample deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    dens = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / c
    nll = n * sympy.log(c) + S / (2 * sigma**2)
    return dens, -sympy.log(dens), nll, sympy.sqrt(S / (n - 1))

# %% wrong gaussian_likelihood_steps brackets: step 1 lacks brackets, so sqrt(2 pi) multiplies instead of dividing
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    step1 = 1 / sigma * sqrt(2 * pi) * exp(-(y - y_hat)**2 / (2 * sigma**2))
    step2 = log(sigma * sqrt(2 * pi)) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = n * log(sigma * sqrt(2 * pi)) + S / (2 * sigma**2)
    return step1, step2, step3, sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, though S is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k = sympy.sqrt(2 * sympy.pi) * sigma
    q = (y_hat - y)**2 / (2 * sigma**2)
    return sympy.exp(-q) / k, sympy.log(k) + q, n * (sympy.log(k) + S / (2 * sigma**2)), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO step 2 drops the constant log sqrt(2 pi); and step 4 gives the variance, with no root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    a = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    b = sympy.log(sigma) + (y - y_hat)**2 / (2 * sigma**2)
    c = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    d = S / n
    return a, b, c, d

# %% wrong gaussian_likelihood_steps constant-once: the log term is not multiplied by n in step 3
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    """One density, minus its log, the negative log-likelihood of n examples, the best sigma."""
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = 1 / c * sympy.exp(-(y - y_hat)**2 / (2 * sigma**2))
    step2 = sympy.log(c) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps sample-deviation: gives the sample deviation with n - 1 from memory
import sympy as sp

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    var = sigma**2
    e = y - y_hat
    f = sp.exp(-e**2 / (2 * var)) / sp.sqrt(2 * sp.pi * var)
    minus_ln_f = sp.log(2 * sp.pi * var) / 2 + e**2 / (2 * var)
    minus_ln_L = n * sp.log(2 * sp.pi * var) / 2 + S / (2 * var)
    s = sp.sqrt(S / (n - 1))
    return [f, minus_ln_f, minus_ln_L, s]

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets multiply by sigma squared in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    a = 1/(sigma*sympy.sqrt(2*sympy.pi)) * sympy.exp(-(y_hat-y)**2 / 2*sigma**2)
    b = -sympy.log(a)
    c = n*sympy.log(sigma*sympy.sqrt(2*sympy.pi)) + S/(2*sigma**2)
    d = sympy.sqrt(S/n)
    return a, b, c, d

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO drops the 2 pi constant after the log; and returns the variance as the best sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    """One density, minus its log, the negative log-likelihood of n examples, the best sigma."""
    r2 = (y_hat - y) ** 2
    density = sympy.exp(-r2 / (2 * sigma ** 2)) / (sympy.sqrt(2 * sympy.pi) * sigma)
    one_example = sympy.log(sigma) + r2 / (2 * sigma ** 2)
    all_examples = n * sympy.log(sigma) + S / (2 * sigma ** 2)
    best = S / n
    return density, one_example, all_examples, best

# %% wrong gaussian_likelihood_steps constant-once: the constant term is not multiplied by n in step 3
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    """One density, minus its log, the negative log-likelihood of n examples, the best sigma."""
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    step2 = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    step3 = sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets in the exponent multiply by sigma squared
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y - y_hat
    root = sympy.sqrt(2 * sympy.pi)
    return (
        1 / (sigma * root) * sympy.exp(-r**2 / 2 * sigma**2),
        sympy.log(sigma * root) + r**2 / (2 * sigma**2),
        n * sympy.log(sigma * root) + S / (2 * sigma**2),
        sympy.sqrt(S / n),
    )

# %% wrong gaussian_likelihood_steps best-variance: step 4 gives the variance, not sigma
import sympy as sp

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    density = sp.exp(-((y - y_hat) / sigma) ** 2 / 2) / (sigma * sp.sqrt(2 * sp.pi))
    nll_one = sp.log(sigma) + sp.log(2 * sp.pi) / 2 + ((y - y_hat) / sigma) ** 2 / 2
    nll_all = n * sp.log(sigma) + n * sp.log(2 * sp.pi) / 2 + S / (2 * sigma**2)
    # derivative: n/sigma - S/sigma^3 = 0
    best = S / n
    return density, nll_one, nll_all, best

# %% wrong gaussian_likelihood_steps two-pi-dropped: TWO drops the constant log sqrt(2 pi) in steps 2 and 3; and divides by n - 1 in step 4
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    quad = (y_hat - y) ** 2 / (2 * sigma**2)
    a = sympy.exp(-quad) / (sigma * sympy.sqrt(2 * sympy.pi))
    b = quad + sympy.log(sigma)
    c = S / (2 * sigma**2) + n * sympy.log(sigma)
    d = sympy.sqrt(S / (n - 1))
    return a, b, c, d

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 uses the n - 1 of the sample standard deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    dnorm = sympy.exp(-((y - y_hat) / sigma) ** 2 / 2) / (sigma * sympy.sqrt(2 * sympy.pi))
    nll1 = -sympy.log(dnorm)
    nll = n / 2 * sympy.log(2 * sympy.pi * sigma**2) + S / (2 * sigma**2)
    sd = sympy.sqrt(S / (n - 1))
    return dnorm, nll1, nll, sd

# %% wrong gaussian_likelihood_steps exponent-brackets: step 1 multiplies by sigma squared, for lack of brackets in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    root = sympy.sqrt(2 * sympy.pi)
    a = 1 / (sigma * root) * sympy.exp(-(y - y_hat)**2 / 2*sigma**2)
    b = sympy.log(sigma * root) + (y - y_hat)**2 / (2 * sigma**2)
    c = n * sympy.log(sigma * root) + S / (2 * sigma**2)
    d = sympy.sqrt(S / n)
    return a, b, c, d

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, though S is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    def minus_log(square):
        return sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + square / (2 * sigma**2)

    single = minus_log((y_hat - y) ** 2)
    return sympy.exp(-single), single, n * minus_log(S), sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps two-pi-dropped: the constant with 2 pi is dropped from steps 2 and 3
from sympy import exp, log, pi, sqrt

def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y_hat - y
    step1 = exp(-r**2 / (2 * sigma**2)) / sqrt(2 * pi * sigma**2)
    step2 = log(sigma) + r**2 / (2 * sigma**2)
    step3 = n * log(sigma) + S / (2 * sigma**2)
    step4 = sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps constant-once+best-variance: TWO step 3 counts the log term only once; and step 4 is the variance, not sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    k = sigma * sympy.sqrt(2 * sympy.pi)
    out = [None] * 4
    out[0] = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / k
    out[1] = sympy.log(k) + (y - y_hat)**2 / (2 * sigma**2)
    out[2] = sympy.log(k) + S / (2 * sigma**2)
    out[3] = S / n
    return tuple(out)

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets put sigma squared in the exponent's numerator
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / 2 * sigma**2) / c
    one = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * sympy.log(c) + S / (2 * sigma**2)
    return p, one, total, sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n as well
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    one = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * (sympy.log(c) + S / (2 * sigma**2))
    return p, one, total, sympy.sqrt(S)

# %% wrong gaussian_likelihood_steps sample-deviation: best sigma recalled from statistics class with n minus 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / c
    total = n * sympy.log(c) + S / (2 * sigma**2)
    return p, -sympy.log(p), total, sympy.sqrt(S / (n - 1))

# %% wrong gaussian_likelihood_steps variance-for-deviation: sigma instead of sigma squared under the root of the normaliser, carried through
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = 1 / sympy.sqrt(2 * sympy.pi * sigma) * sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2))
    one = sympy.log(2 * sympy.pi * sigma) / 2 + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * sympy.log(2 * sympy.pi * sigma) / 2 + S / (2 * sigma**2)
    return p, one, total, sympy.sqrt(2 * S / n)

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO the 2 pi constant is dropped from the logarithms; and step 4 gives the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    one = sympy.log(sigma) + (y - y_hat) ** 2 / (2 * sigma**2)
    total = n * sympy.log(sigma) + S / (2 * sigma**2)
    return p, one, total, S / n

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets, so the exponent is multiplied by sigma squared
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    s1 = sympy.exp(-(y - y_hat)**2 / 2*sigma**2) / c
    s2 = sympy.log(c) + (y - y_hat)**2 / (2*sigma**2)
    s3 = n * sympy.log(c) + S / (2*sigma**2)
    return s1, s2, s3, sympy.sqrt(S / n)

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies S by n too, though it is already a sum
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    density = exp(-(y_hat - y) ** 2 / (2 * sigma ** 2)) / (sigma * sqrt(2 * pi))
    nll = -log(density)
    nll_all = n * (log(sigma * sqrt(2 * pi)) + S / (2 * sigma ** 2))
    return density, nll, nll_all, sqrt(S / n)

# %% wrong gaussian_likelihood_steps sample-deviation: step 4 divides by n - 1 as for the sample deviation
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    root = sympy.sqrt(2 * sympy.pi)
    a = 1 / (sigma * root) * sympy.exp(-(y - y_hat) ** 2 / (2 * sigma ** 2))
    b = sympy.log(sigma) + sympy.log(root) + (y - y_hat) ** 2 / (2 * sigma ** 2)
    c = n * sympy.log(sigma) + n * sympy.log(root) + S / (2 * sigma ** 2)
    d = sympy.sqrt(S / (n - 1))
    return a, b, c, d

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO drops the 2 pi constant from steps 2 and 3; step 4 gives the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    quad = (y - y_hat) ** 2 / (2 * sigma ** 2)
    return (
        sympy.exp(-quad) / (sigma * sympy.sqrt(2 * sympy.pi)),
        sympy.log(sigma) + quad,
        n * sympy.log(sigma) + S / (2 * sigma ** 2),
        S / n,
    )

# %% wrong gaussian_likelihood_steps exponent-brackets: /2*sigma**2 without brackets multiplies by the variance in step 1
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    s1 = 1 / c * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    s2 = -sympy.log(s1)
    s3 = n * sympy.log(c) + S / (2 * sigma**2)
    s4 = sympy.sqrt(S / n)
    return s1, s2, s3, s4

# %% wrong gaussian_likelihood_steps squares-counted-n-times: step 3 multiplies the S term by n too, and step 4 follows from that
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    from sympy import exp, log, pi, sqrt
    density = exp(-(y_hat - y)**2 / (2 * sigma**2)) / (sigma * sqrt(2 * pi))
    one = log(sigma * sqrt(2 * pi)) + (y_hat - y)**2 / (2 * sigma**2)
    total = n * (log(sigma * sqrt(2 * pi)) + S / (2 * sigma**2))
    return density, one, total, sqrt(S)

# %% wrong gaussian_likelihood_steps negative-root: takes the first root from solve, the negative sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat)**2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    nll = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    s = sympy.Symbol("s")
    best = sympy.solve(n / s - S / s**3, s)[0]
    return p, -sympy.log(p), nll, best

# %% wrong gaussian_likelihood_steps two-pi-dropped+best-variance: TWO step 2 drops the 2 pi constant; step 4 gives the variance
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    r = y - y_hat
    a = sympy.exp(-r**2 / (2 * sigma**2)) / (sympy.sqrt(2 * sympy.pi) * sigma)
    b = sympy.log(sigma) + r**2 / (2 * sigma**2)
    c = n * sympy.log(sigma) + S / (2 * sigma**2)
    return a, b, c, S / n

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets multiply by sigma squared in the exponent
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    step1 = 1 / (sigma * sympy.sqrt(2 * sympy.pi)) * sympy.exp(-(y - y_hat)**2 / 2 * sigma**2)
    step2 = sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + (y - y_hat)**2 / (2 * sigma**2)
    step3 = n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps constant-once+best-variance: TWO constant term not multiplied by n; gives the best variance, not sigma
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    q = (y_hat - y)**2 / (2 * sigma**2)
    return sympy.exp(-q) / c, sympy.log(c) + q, sympy.log(c) + S / (2 * sigma**2), S / n

# %% wrong gaussian_likelihood_steps constant-once: the constant is not multiplied by n
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    c = sigma * sympy.sqrt(2 * sympy.pi)
    step1 = 1 / c * sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2))
    step2 = sympy.log(c) + (y - y_hat) ** 2 / (2 * sigma**2)
    step3 = sympy.log(c) + S / (2 * sigma**2)
    step4 = sympy.sqrt(S / n)
    return step1, step2, step3, step4

# %% wrong gaussian_likelihood_steps best-variance: step 4 gives the variance, without the root
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / (2 * sigma**2)) / (sigma * sympy.sqrt(2 * sympy.pi))
    return p, -sympy.log(p), n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2), S / n

# %% wrong gaussian_likelihood_steps exponent-brackets: missing brackets in step 1 multiply by sigma squared
def gaussian_likelihood_steps(y, y_hat, sigma, n, S):
    p = sympy.exp(-(y - y_hat) ** 2 / 2 * sigma**2) / (sigma * sympy.sqrt(2 * sympy.pi))
    return p, -sympy.log(p), n * sympy.log(sigma * sympy.sqrt(2 * sympy.pi)) + S / (2 * sigma**2), sympy.sqrt(S / n)

# %% right normal_equation_steps: the Gram matrix, with SymPy's star as the product
def normal_equation_steps(A, y, theta):
    G, v = A.T * A, A.T * y
    r = A * theta - y
    return r, r.T * r / 2, G * theta - v, G.inv() * v

# %% right normal_equation_steps: scalar sum, gradient from the Gram matrix, star products
def normal_equation_steps(A, y, theta):
    G = A.T * A
    h = A.T * y
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    return r, J, G * theta - h, G.inv() * h

# %% right normal_equation_steps: scalar sum, expanded gradient, named Gram matrix
def normal_equation_steps(A, y, theta):
    gram, rhs = A.T * A, A.T * y
    res = A * theta - y
    J = sympy.Rational(1, 2) * sum(entry**2 for entry in res)
    return res, J, gram * theta - rhs, gram.inv() * rhs

# %% right normal_equation_steps: a scalar sum, the gradient entry by entry, and LUsolve
def normal_equation_steps(A, y, theta):
    rows, cols = A.shape
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    gradient = sympy.Matrix([sum(r[i] * A[i, j] for i in range(rows)) for j in range(cols)])
    return r, J, gradient, (A.T * A).LUsolve(A.T * y)

# %% right normal_equation_steps: entrywise sums and LUsolve
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    gradient = sympy.Matrix([sum(r[i] * A[i, j] for i in range(A.rows)) for j in range(A.cols)])
    return r, J, gradient, (A.T * A).LUsolve(A.T * y)

# %% right normal_equation_steps: scalar loss from a Python sum, expanded gradient
def normal_equation_steps(A, y, theta):
    res = A * theta - y
    J = sum(r ** 2 for r in res) / 2
    gram = A.T * A
    return res, J, gram * theta - A.T * y, gram ** -1 * A.T * y

# %% right normal_equation_steps: scalar loss and expanded gradient
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = sum(entry**2 for entry in r) / 2
    gram = A.T * A
    return r, J, gram * theta - A.T * y, gram.inv() * (A.T * y)

# %% wrong normal_equation_steps no-half: step 3 keeps the factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    e = A @ theta - y
    J = sum(ei**2 for ei in e) / 2
    grad = 2 * A.T @ e
    return e, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps product-reversed: step 2 is the outer product r r^T, an n by n matrix
def normal_equation_steps(A, y, theta):
    res = A @ theta - y
    loss = res @ res.T / 2
    return res, loss, A.T @ res, (A.T @ A).inv() @ (A.T @ y)

# %% wrong normal_equation_steps sign: TWO the residuals are label minus prediction; and the loss has no half
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    rss = e.T @ e
    return e, rss, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: keeps the factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    """The residuals, the summed loss, its gradient, and the theta that minimises it."""
    res = A @ theta - y
    loss = (res.T @ res) / 2
    grad = 2 * A.T @ A @ theta - 2 * A.T @ y
    theta_star = (A.T @ A).inv() @ A.T @ y
    return res, loss, grad, theta_star

# %% wrong normal_equation_steps not-square: inverts A itself, which is not square
def normal_equation_steps(A, y, theta):
    one = A @ theta - y
    two = sympy.Rational(1, 2) * one.T @ one
    three = A.T @ one
    # set to zero and solve for theta
    four = A.inv() @ y
    return one, two, three, four

# %% wrong normal_equation_steps sign: residual is label minus prediction
def normal_equation_steps(A, y, theta):
    fitted = A @ theta
    u = y - fitted
    rss_half = u.T @ u / 2
    score = -A.T @ u
    ols = (A.T @ A).inv() @ (A.T @ y)
    return (u, rss_half, score, ols)

# %% wrong normal_equation_steps averaged+not-solved: TWO uses the mean loss instead of the sum; and forgets the inverse in the solution
def normal_equation_steps(A, y, theta):
    """The residuals, the summed loss, its gradient, and the theta that minimises it."""
    m = A.shape[0]
    At = A.T
    r = A @ theta - y
    J = r.T @ r / (2 * m)
    dJ = At @ r / m
    solution = (At @ A) @ At @ y
    return r, J, dJ, solution

# %% wrong normal_equation_steps no-half: the gradient keeps the 2 that the half cancels
def normal_equation_steps(A, y, theta):
    """The residuals, the summed loss, its gradient, and the theta that minimises it."""
    r = A @ theta - y
    J = r.T @ r / 2
    grad = 2 * A.T @ r
    best = (A.T @ A).inv() @ A.T @ y
    return r, J, grad, best

# %% wrong normal_equation_steps not-square: inverts A itself, which is not square
def normal_equation_steps(A, y, theta):
    e = A @ theta - y
    # A^T A theta = A^T y  ->  A theta = y
    return e, (e.T @ e) / 2, A.T @ e, A.inv() @ y

# %% wrong normal_equation_steps averaged: uses the mean loss in place of the summed loss
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    residuals = A @ theta - y
    loss = residuals.T @ residuals / (2 * n)
    gradient = A.T @ residuals / n
    solution = (A.T @ A).inv() @ (A.T @ y)
    return residuals, loss, gradient, solution

# %% wrong normal_equation_steps sign+not-solved: TWO residual is label minus prediction; and step 4 forgets the inverse
def normal_equation_steps(A, y, theta):
    s1 = y - A @ theta
    s2 = s1.T @ s1 / 2
    s3 = -A.T @ s1
    s4 = (A.T @ A) @ A.T @ y
    return s1, s2, s3, s4

# %% wrong normal_equation_steps sign: the residuals are label minus prediction, as in statistics
def normal_equation_steps(A, y, theta):
    e = y - A @ theta
    rss = e.T @ e
    return e, rss / 2, -A.T @ e, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps not-square: inverts the non-square A itself, like MATLAB's backslash
def normal_equation_steps(A, y, theta):
    r = A * theta - y
    J = r.T * r / 2
    g = A.T * r
    th = A.inv() * y
    return r, J, g, th

# %% wrong normal_equation_steps no-half: the gradient keeps the 2 that the half cancels
def normal_equation_steps(A, y, theta):
    gram, moment = A.T @ A, A.T @ y
    residuals = A @ theta - y
    loss = residuals.dot(residuals) / 2
    gradient = 2 * gram @ theta - 2 * moment
    return residuals, loss, gradient, gram.inv() @ moment

# %% wrong normal_equation_steps averaged: uses the mean loss instead of the summed loss
def normal_equation_steps(A, y, theta):
    m = A.shape[0]
    h = A @ theta
    cost = (h - y).T @ (h - y) / (2 * m)
    grad = A.T @ (h - y) / m
    return h - y, cost, grad, (A.T @ A).inv() @ (A.T @ y)

# %% wrong normal_equation_steps sum-before-square+not-solved: TWO the loss squares the sum instead of summing the squares; and the solution lacks the inverse
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    J = sum(r) ** 2 / 2
    slope = A.T @ r
    best = (A.T @ A) @ A.T @ y
    return r, J, slope, best

# %% wrong normal_equation_steps no-half: the gradient keeps the textbook factor 2 although J has a half
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    return r, r.T @ r / 2, 2 * A.T @ A @ theta - 2 * A.T @ y, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps wrong-sign: sign lost when moving A^T y to the other side
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    M, v = A.T @ A, A.T @ y
    return r, r.T @ r / 2, M @ theta - v, -M.inv() @ v

# %% wrong normal_equation_steps averaged+not-solved: TWO mean loss instead of the summed one; and the solution has no inverse
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    r = A @ theta - y
    return r, r.T @ r / (2 * n), A.T @ r / n, (A.T @ A) @ A.T @ y

# %% wrong normal_equation_steps not-square: solves A theta = y by inverting the non-square A
def normal_equation_steps(A, y, theta):
    residuals = A @ theta - y
    J = (residuals.T @ residuals) / 2
    gradient = A.T @ residuals
    best = A.inv() @ y
    return residuals, J, gradient, best

# %% wrong normal_equation_steps sign: TWO residuals are label minus prediction; loss is the mean, not the sum
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    e = y - A @ theta
    J = e.T @ e / (2 * n)
    g = -A.T @ e / n
    return e, J, g, (A.T @ A).inv() @ (A.T @ y)

# %% wrong normal_equation_steps not-square: inverts the non-square A to solve A theta = y
def normal_equation_steps(A, y, theta):
    r = A @ theta - y
    # the gradient is zero when r is zero
    best = A.inv() @ y
    return r, r.T @ r / 2, A.T @ r, best

# %% wrong normal_equation_steps averaged: uses the mean loss instead of the summed loss
def normal_equation_steps(A, y, theta):
    n = A.shape[0]
    e = A @ theta - y
    return e, (e.T @ e) / (2 * n), A.T @ e / n, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps sign+not-solved: TWO residual is label minus prediction; the solution has no inverse
def normal_equation_steps(A, y, theta):
    step1 = y - A @ theta
    step2 = step1.T @ step1 / 2
    step3 = -A.T @ step1
    step4 = (A.T @ A) @ A.T @ y
    return step1, step2, step3, step4

# %% wrong normal_equation_steps sign: residual is label minus prediction
def normal_equation_steps(A, y, theta):
    res = y - A * theta
    return res, (res.T * res) / 2, -A.T * res, (A.T * A).inv() * A.T * y

# %% wrong normal_equation_steps sign: residual is label minus prediction
def normal_equation_steps(A, y, theta):
    r = y - A @ theta
    J = r.T @ r / 2
    grad = -A.T @ r
    return r, J, grad, (A.T @ A).inv() @ A.T @ y

# %% wrong normal_equation_steps no-half: the gradient keeps a factor 2 that the half cancels
def normal_equation_steps(A, y, theta):
    res = A * theta - y
    loss = sum(e**2 for e in res) / 2
    gradient = 2 * A.T * res
    best = (A.T * A).inv() * A.T * y
    return res, loss, gradient, best

# %% right least_squares: centres the data, then recovers the intercept from the means
def least_squares(X, y):
    xbar, ybar = X.mean(0, keepdim=True), y.mean()
    Xc = X - xbar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - ybar))
    return w, (ybar - xbar @ w).item()

# %% right least_squares: centres the data, solves for the slopes, then recovers the intercept
def least_squares(X, y):
    x_bar, y_bar = X.mean(dim=0, keepdim=True), y.mean()
    Xc, yc = X - x_bar, y - y_bar
    slopes = torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc)
    intercept = y_bar - x_bar @ slopes
    return slopes, intercept.item()

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    x_bar, y_bar = X.mean(0, keepdim=True), y.mean()
    Xc, yc = X - x_bar, y - y_bar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc)
    return w, (y_bar - x_bar @ w).item()

# %% right least_squares: centres the data, solves for the slopes, and recovers the intercept
def least_squares(X, y):
    xbar, ybar = X.mean(0), y.mean(0)
    Xc, yc = X - xbar, y - ybar
    slopes = torch.linalg.solve(Xc.T @ Xc, Xc.T @ yc)
    return slopes, ybar - xbar @ slopes

# %% right least_squares: centres the data, solves for w and recovers b from the means
def least_squares(X, y):
    x_bar, y_bar = X.mean(0), y.mean(0)
    C = X - x_bar
    w = torch.linalg.solve(C.T @ C, C.T @ (y - y_bar))
    return w, y_bar - x_bar @ w

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    mx, my = X.mean(0), y.mean(0)
    C = X - mx
    w = torch.linalg.solve(C.T @ C, C.T @ (y - my))
    return w, my - mx @ w

# %% right least_squares: slice leaves b with shape (1, 1)
def least_squares(X, y):
    n, d = X.shape
    design = torch.hstack((X, torch.ones(n, 1)))
    sol = torch.linalg.solve(design.T @ design, design.T @ y)
    return sol[:d], sol[d:]

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    x_bar, y_bar = X.mean(0, keepdim=True), y.mean(0, keepdim=True)
    Xc = X - x_bar
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - y_bar))
    return w, (y_bar - x_bar @ w).reshape(1)

# %% right least_squares: centres the data and recovers the bias from the means
def least_squares(X, y):
    mx, my = X.mean(0, keepdim=True), y.mean()
    Xc = X - mx
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - my))
    return w, (my - mx @ w).reshape(1)

# %% right least_squares: ones column first, unpacked to match
def least_squares(X, y):
    A = torch.hstack((torch.ones_like(y), X))
    theta = torch.linalg.solve(A.t().mm(A), A.t().mm(y))
    return theta[1:], theta[0]

# %% right least_squares: centres the data in place of a column of ones
def least_squares(X, y):
    Xc = X - X.mean(0)
    w = torch.linalg.solve(Xc.T @ Xc, Xc.T @ (y - y.mean()))
    return w, y.mean(0) - X.mean(0) @ w

# %% wrong least_squares bias-misplaced: the ones are the first column, but the bias is read from the last entry
def least_squares(X, y):
    design = torch.cat([torch.ones(len(X), 1), X], dim=1)
    beta = torch.linalg.solve(design.T @ design, design.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-normal-equation: calls solve on the tall matrix A, like MATLAB's backslash, without the normal equation
def least_squares(X, y):
    n, d = X.shape
    A = torch.hstack((X, torch.ones(n, 1)))
    theta = torch.linalg.solve(A, y)
    return theta[:d], theta[d]

# %% wrong least_squares no-ones: fits w without centring or a column of ones, and takes b as the mean residual afterwards
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    b = (y - X @ w).mean()
    return w, b

# %% wrong least_squares ready-made+not-a-column: TWO uses the refused pinv; and returns w flat instead of as a column
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.shape[0], 1)], 1)
    coef = (torch.linalg.pinv(A) @ y).flatten()
    return coef[:-1], coef[-1]

# %% wrong least_squares bias-misplaced: puts the ones first but reads the bias from the end
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    const = torch.ones(X.size(0), 1)
    A = torch.cat([const, X], dim=1)
    beta = torch.linalg.solve(A.T @ A, A.T @ y)
    return beta[:-1], beta[-1]

# %% wrong least_squares no-ones: fits through the origin, then takes the mean residual as bias
def least_squares(X, y):
    XtX = X.t().mm(X)
    Xty = X.t().mm(y)
    w = torch.linalg.solve(XtX, Xty)
    leftover = y - X.mm(w)
    b = leftover.mean()
    return w, b

# %% wrong least_squares ready-made: uses the refused pseudo-inverse
def least_squares(X, y):
    m, k = X.shape
    Xaug = torch.hstack((X, torch.ones(m, 1)))
    theta = torch.linalg.pinv(Xaug.T @ Xaug) @ Xaug.T @ y
    return theta[0:k], theta[k]

# %% wrong least_squares not-a-column: TWO hard-codes two features when splitting theta; and returns flat weights
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    M = A.T @ A
    v = A.T @ y
    answer = torch.linalg.solve(M, v).flatten()
    w = answer[:2]
    b = answer[2]
    return w, b

# %% wrong least_squares bias-misplaced: puts the ones first but reads the bias from the end
def least_squares(X, y):
    """The w and b with the smallest squared loss on X and y."""
    ones = torch.ones(X.shape[0], 1)
    A = torch.cat([ones, X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares no-ones: fits w without an intercept, then takes the mean residual as bias
def least_squares(X, y):
    w = torch.linalg.solve(X.t().mm(X), X.t().mm(y))
    leftover = y - X.mm(w)
    b = leftover.mean()
    return w, b

# %% wrong least_squares ready-made: uses the refused pinv
def least_squares(X, y):
    n, d = X.shape
    design = torch.hstack((X, torch.ones(n, 1)))
    params = torch.linalg.pinv(design.T @ design) @ design.T @ y
    return params[:d], params[d].item()

# %% wrong least_squares missing-transpose: TWO the right-hand side is y instead of A^T y; and w is returned flat
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    M = A.T @ A
    sol = torch.linalg.solve(M, y)
    w = sol[:-1, 0]
    b = sol[-1, 0]
    return w, b

# %% wrong least_squares no-ones: fits without a bias, then takes the mean residual as the bias
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    leftover = y - X @ w
    return w, leftover.mean(dim=0)

# %% wrong least_squares bias-misplaced: the ones column is first, but the bias is read from the last entry
def least_squares(X, y):
    mm = torch.hstack((torch.ones_like(y), X))
    coefs = torch.linalg.solve(mm.T @ mm, mm.T @ y)
    return coefs[:-1], coefs[-1]

# %% wrong least_squares fixed-size: the split of theta is fixed for two features
def least_squares(X, y):
    A = torch.cat([X, torch.ones(X.size(0), 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    w = theta[0:2]
    b = theta[2]
    return w, b

# %% wrong least_squares ready-made: uses NumPy's pinv, which is refused
import numpy as np

def least_squares(X, y):
    A = np.c_[X.numpy(), np.ones(len(X))]
    theta = np.linalg.pinv(A.T @ A) @ A.T @ y.numpy()
    theta = torch.tensor(theta, dtype=X.dtype)
    return theta[:-1], theta[-1]

# %% wrong least_squares bias-is-mean: TWO fits each feature separately, ignoring their correlation; and the bias is just the mean label
def least_squares(X, y):
    slopes = []
    for j in range(X.shape[1]):
        dx = X[:, j] - X[:, j].mean()
        dy = y[:, 0] - y.mean()
        slopes.append((dx * dy).sum() / (dx * dx).sum())
    return torch.stack(slopes).reshape(-1, 1), y.mean().reshape(1)

# %% wrong least_squares no-ones: fits w without an intercept, then takes the mean residual as b
def least_squares(X, y):
    w = torch.linalg.solve(X.T @ X, X.T @ y)
    b = (y - X @ w).mean(dim=0)
    return w, b

# %% wrong least_squares fixed-size: the split is hard-coded for two features
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    return theta[:2], theta[2]

# %% wrong least_squares result-summed: only the left side of the equation is divided by n
def least_squares(X, y):
    n = len(X)
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A.T @ A / n, A.T @ y)
    return theta[:-1], theta[-1]

# %% wrong least_squares ready-made: TWO uses the refused pseudo-inverse; and the bias has shape (1, 1)
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.pinverse(A) @ y
    return theta[:-1], theta[-1:]

# %% wrong least_squares no-ones: fits w with no intercept, then takes the mean residual as b
def least_squares(X, y):
    w = torch.linalg.solve(X.t() @ X, X.t() @ y)
    b = (y - X @ w).mean(dim=0)
    return w, b

# %% wrong least_squares: TWO appends zeros, not ones; arguments of solve swapped [effect not-square]
def least_squares(X, y):
    A = torch.cat([X, torch.zeros(X.shape[0], 1)], dim=1)
    theta = torch.linalg.solve(A.T @ y, A.T @ A)
    return theta[:-1], theta[-1]

# %% wrong least_squares fixed-size: the split is hard-coded for two features
def least_squares(X, y):
    n = X.shape[0]
    A = torch.hstack((X, torch.ones(n, 1)))
    sol = torch.linalg.solve(A.t().mm(A), A.t().mm(y))
    w = sol[0:2]
    b = sol[2]
    return w, b

# %% wrong least_squares elementwise-inverse: TWO **-1 is an entrywise reciprocal, not an inverse; bias sliced to shape (1, 1)
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], 1)
    theta = (A.T @ A) ** -1 @ A.T @ y
    return theta[:d], theta[d:]

# %% wrong least_squares no-normal-equation: solves the non-square system, not the normal equation
def least_squares(X, y):
    n, d = X.shape
    A = torch.cat([X, torch.ones(n, 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    w = theta[:d]
    b = theta[d]
    return w, b

# %% wrong least_squares fixed-size: TWO slice assumes two features; bias kept as a 1 by 1 matrix
def least_squares(X, y):
    A = torch.hstack((X, torch.ones(len(X), 1)))
    sol = torch.linalg.solve(A.t() @ A, A.t() @ y)
    return sol[0:2], sol[-1:]

# %% wrong least_squares bias-misplaced: ones column is put first but the bias is read from the end
def least_squares(X, y):
    n = X.shape[0]
    A = torch.cat([torch.ones(n, 1), X], dim=1)
    theta = torch.linalg.solve(A.T @ A, A.T @ y)
    w = theta[:-1]
    b = theta[-1]
    return w, b

# %% wrong least_squares no-normal-equation: solves A theta = y directly, not the normal equation
def least_squares(X, y):
    A = torch.cat([X, torch.ones(len(X), 1)], dim=1)
    theta = torch.linalg.solve(A, y)
    return theta[:-1], theta[-1]

# %% right init_linreg: fills first, and switches tracking on afterwards
def init_linreg(num_features):
    w, b = torch.empty(num_features, 1).normal_(0, 0.01), torch.zeros(1)
    for p in (w, b):
        p.requires_grad = True
    return w, b

# %% right init_linreg: fills in place and switches tracking on afterwards
def init_linreg(num_features):
    params = torch.empty(num_features, 1).normal_(mean=0.0, std=0.01), torch.tensor([0.0])
    for p in params:
        p.requires_grad = True
    return params

# %% right init_linreg: fills empty tensors and switches on tracking afterwards
def init_linreg(num_features):
    params = torch.empty(num_features, 1).normal_(std=0.01), torch.zeros(1)
    for p in params:
        p.requires_grad = True
    return params

# %% right init_linreg: Python's random numbers, with tracking switched on afterwards
import random

def init_linreg(num_features):
    w = torch.tensor([[random.gauss(0, 0.01)] for _ in range(num_features)])
    b = torch.tensor([0.0])
    for each in (w, b):
        each.requires_grad = True
    return w, b

# %% right init_linreg: tracked zeros, with the weights filled under no_grad
def init_linreg(num_features):
    w, b = (torch.zeros(shape, requires_grad=True) for shape in [(num_features, 1), (1,)])
    with torch.no_grad():
        w.normal_(std=0.01)
    return w, b

# %% right init_linreg: nn.Parameter wrappers
def init_linreg(num_features):
    w = torch.nn.Parameter(torch.randn(num_features, 1) / 100)
    b = torch.nn.Parameter(torch.tensor([0.0]))
    return w, b

# %% right init_linreg: scales first, switches tracking on afterwards
def init_linreg(num_features):
    w = torch.randn(num_features, 1) / 100
    b = torch.tensor([0.0])
    w.requires_grad = True
    b.requires_grad = True
    return w, b

# %% wrong init_linreg not-a-leaf: divides after requires_grad, so w is not a leaf
def init_linreg(num_features):
    w = torch.randn((num_features, 1), requires_grad=True) / 100
    b = torch.tensor([0.0], requires_grad=True)
    return w, b

# %% wrong init_linreg dtype: the bias is an integer tensor, which cannot require a gradient
def init_linreg(num_features):
    w = torch.normal(0, 0.01, (num_features, 1), requires_grad=True)
    b = torch.tensor([0], requires_grad=True)
    return w, b

# %% wrong init_linreg: takes 0.01 as the variance, so the deviation is 0.1 [effect spread]
def init_linreg(num_features):
    w = 0.01**0.5 * torch.randn(num_features, 1)
    return w.requires_grad_(), torch.zeros(1).requires_grad_()

# %% wrong init_linreg untracked+uniform: TWO the weights are uniform (rand); and the bias does not require a gradient
def init_linreg(num_features):
    weights = (torch.rand(num_features, 1) * 0.01).requires_grad_(True)
    bias = torch.zeros(1)
    return weights, bias

# %% wrong init_linreg not-a-leaf: scales after requires_grad, so w is not a leaf
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    STD = 0.01
    weights = STD * torch.randn((num_features, 1), requires_grad=True)
    bias = torch.zeros((1,), requires_grad=True)
    return weights, bias

# %% wrong init_linreg untracked: the bias is not tracked
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    return w, b

# %% wrong init_linreg bias-shape: the bias is a scalar without an axis
def init_linreg(num_features):
    w0 = (torch.randn(num_features, 1) / 100).requires_grad_()
    b0 = torch.tensor(0., requires_grad=True)
    return (w0, b0)

# %% wrong init_linreg bias-shape+spread: TWO weights have standard deviation 1; and the bias has one entry per feature
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    d = num_features
    return torch.randn(d, 1, requires_grad=True), torch.zeros(d, requires_grad=True)

# %% wrong init_linreg not-a-leaf: scales after tracking, so w is not a leaf
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    w = torch.randn(num_features, 1, requires_grad=True) / 100
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg bias-shape: the bias has shape () instead of (1,)
def init_linreg(num_features):
    weights = torch.normal(mean=0.0, std=0.01, size=(num_features, 1), requires_grad=True)
    bias = torch.tensor(0.0, requires_grad=True)
    return weights, bias

# %% wrong init_linreg dtype: w comes from NumPy and stays float64
import numpy as np

def init_linreg(num_features):
    values = np.random.normal(0, 0.01, (num_features, 1))
    return torch.tensor(values, requires_grad=True), torch.zeros(1, requires_grad=True)

# %% wrong init_linreg untracked+uniform: TWO uniform rand instead of randn; and the bias is not tracked
def init_linreg(num_features):
    w = (0.01 * torch.rand(num_features, 1)).requires_grad_()
    b = torch.zeros(1)
    return w, b

# %% wrong init_linreg not-a-leaf: reshaping after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = torch.normal(0.0, 0.01, size=(num_features,), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w.reshape(-1, 1), b

# %% wrong init_linreg equal-weights: every weight gets the same single draw
def init_linreg(num_features):
    small = 0.01 * torch.randn(1).item()
    w = torch.full((num_features, 1), small, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg dtype: the weights stay float64, from NumPy
import numpy as np

def init_linreg(num_features):
    w0 = np.random.normal(scale=0.01, size=(num_features, 1))
    return torch.from_numpy(w0).requires_grad_(), torch.zeros(1).requires_grad_()

# %% wrong init_linreg bias-shape: the bias has shape (1, 1), like a MATLAB scalar
def init_linreg(num_features):
    w = torch.randn(num_features, 1) / 100
    b = torch.zeros(1, 1)
    return w.requires_grad_(True), b.requires_grad_(True)

# %% wrong init_linreg untracked+uniform: TWO the weights are uniform, not normal; and the bias is not tracked
def init_linreg(num_features):
    w = 0.01 * torch.rand(num_features, 1)
    w.requires_grad = True
    b = torch.zeros(1)
    return w, b

# %% wrong init_linreg not-a-leaf: reshape after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features,), requires_grad=True).reshape(-1, 1)
    return w, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg spread-as-mean: mean and standard deviation are swapped
def init_linreg(num_features):
    w = torch.normal(0.01, 0, size=(num_features, 1), requires_grad=True)
    return w, torch.zeros(1, requires_grad=True)

# %% wrong init_linreg dtype: numpy draws leave w in float64
import numpy as np

def init_linreg(num_features):
    w = torch.tensor(np.random.normal(0, 0.01, (num_features, 1)), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked: misspelt attribute require_grad tracks nothing
def init_linreg(num_features):
    w = 0.01 * torch.randn(num_features, 1)
    b = torch.zeros(1)
    w.require_grad = True
    b.require_grad = True
    return w, b

# %% wrong init_linreg bias-shape+uniform: TWO uniform instead of normal weights; and a bias with no axis
def init_linreg(num_features):
    w = (torch.rand(num_features, 1) * 0.01).requires_grad_()
    return w, torch.tensor(0.0, requires_grad=True)

# %% wrong init_linreg untracked: requires_grad_ is named but not called for the bias
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    b.requires_grad_
    return w, b

# %% wrong init_linreg spread: takes 0.01 as the variance, so the deviation is 0.1
def init_linreg(num_features):
    std = 0.01 ** 0.5
    weights = std * torch.randn((num_features, 1))
    return weights.requires_grad_(), torch.tensor([0.0], requires_grad=True)

# %% wrong init_linreg bias-shape+uniform: TWO uniform weights from rand; one bias per feature
def init_linreg(num_features):
    w = (torch.rand(num_features, 1) / 100).requires_grad_(True)
    b = torch.zeros(num_features, requires_grad=True)
    return w, b

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    W = 0.01 * torch.randn((num_features, 1), requires_grad=True)
    B = torch.zeros((1,), requires_grad=True)
    return W, B

# %% wrong init_linreg bias-shape: the bias is a tensor with no axes
def init_linreg(num_features):
    w = torch.normal(0, 0.01, size=(num_features, 1), requires_grad=True)
    b = torch.tensor(0.0, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked: misspelt attribute require_grad, so nothing is tracked
def init_linreg(num_features):
    w = torch.randn(num_features, 1) / 100
    b = torch.zeros(1)
    w.require_grad = True
    b.require_grad = True
    return w, b

# %% wrong init_linreg untracked+spread: TWO passes the variance as the deviation; bias not tracked
def init_linreg(num_features):
    sigma = 0.01
    w = torch.normal(0.0, sigma**2, (num_features, 1)).requires_grad_()
    return w, torch.zeros(1)

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    """Small random weights and a zero bias, both tracked by autograd."""
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    b = torch.zeros(1, requires_grad=True)
    return w, b

# %% wrong init_linreg untracked+spread: TWO weights have standard deviation 1; bias does not require a gradient
def init_linreg(num_features):
    w = torch.randn((num_features, 1), requires_grad=True)
    b = torch.zeros(1)
    return (w, b)

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w a non-leaf
def init_linreg(num_features):
    w = 0.01 * torch.randn((num_features, 1), requires_grad=True)
    b = torch.zeros((1,), requires_grad=True)
    return (w, b)

# %% wrong init_linreg not-a-leaf: scaling after requires_grad makes w no leaf
def init_linreg(num_features):
    w = torch.randn(num_features, 1, requires_grad=True) * 0.01
    return w, torch.zeros(1, requires_grad=True)

# %% right linreg_gradient: column means of feature times residual
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (X * r).mean(dim=0).reshape(w.shape), r.mean()

# %% right linreg_gradient: accumulates example by example
def linreg_gradient(X, y, w, b):
    count = X.shape[0]
    gradW = torch.zeros_like(w)
    gradB = 0.0
    for i in range(count):
        xi = X[i].reshape(-1, 1)
        ri = (xi * w).sum() + b[0] - y[i, 0]
        gradW = gradW + ri * xi
        gradB = gradB + ri.item()
    return gradW / count, gradB / count

# %% right linreg_gradient: accumulates example by example
def linreg_gradient(X, y, w, b):
    n = len(X)
    dw, db = torch.zeros_like(w), 0.0
    for xi, yi in zip(X, y):
        r = (xi @ w + b - yi).item()
        dw = dw + r * xi[:, None]
        db += r
    return dw / n, db / n

# %% right linreg_gradient: expanded into the moments of the data, with no residuals
def linreg_gradient(X, y, w, b):
    n = len(X)
    Sxx, Sxy = X.T @ X / n, X.T @ y / n
    xbar = X.mean(0)
    return Sxx @ w + xbar[:, None] * b - Sxy, xbar @ w + b - y.mean()

# %% right linreg_gradient: one gradient of the augmented matrix, sliced
def linreg_gradient(X, y, w, b):
    A = torch.hstack([X, torch.ones_like(y)])
    g = (A * (linreg(X, w, b) - y)).mean(0)
    return g[:-1, None], g[-1:]

# %% right linreg_gradient: mean of the per-example gradients
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (X * r).mean(0)[:, None], r.mean(0)

# %% right linreg_gradient: means of broadcast products
def linreg_gradient(X, y, w, b):
    r = linreg(X, w, b) - y
    return (X * r).mean(0).unsqueeze(1), r.mean(0)

# %% wrong linreg_gradient summed: the bias gradient is summed and not divided by n
def linreg_gradient(X, y, w, b):
    m = X.shape[0]
    dz = X @ w + b - y
    dw = (1 / m) * X.T @ dz
    db = torch.sum(dz)
    return dw, db

# %% wrong linreg_gradient wrong-size: divides by the number of features instead of the number of examples
def linreg_gradient(X, y, w, b):
    n = X.size(1)
    err = X.mm(w) + b - y
    return X.t().mm(err) / n, err.sum() / n

# %% wrong linreg_gradient loss-for-residual: uses the squared loss where the residual belongs
def linreg_gradient(X, y, w, b):
    l = squared_loss(linreg(X, w, b), y)
    return X.T @ l / len(X), l.mean()

# %% wrong linreg_gradient subtraction-reversed+factor-two: TWO the residual is label minus prediction, so the sign is flipped; and a factor 2 stays, as if the loss had no half
def linreg_gradient(X, y, w, b):
    e = y - (X @ w + b)
    return 2 * X.T @ e / len(y), 2 * e.mean()

# %% wrong linreg_gradient summed: the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    r = linreg(X, w, b) - y
    dw = X.T @ r / len(X)
    db = r.sum()
    return dw, db

# %% wrong linreg_gradient factor-two: differentiates the mean squared error, without the half
def linreg_gradient(X, y, w, b):
    N = y.shape[0]
    y_pred = X @ w + b
    D_w = (-2 / N) * (X.T @ (y - y_pred))
    D_b = (-2 / N) * torch.sum(y - y_pred)
    return D_w, D_b

# %% wrong linreg_gradient loss-for-residual: uses the squared loss in place of the residual
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    err = squared_loss(linreg(X, w, b), y)
    # chain rule
    return (err * X).mean(dim=0).reshape(w.shape), err.mean()

# %% wrong linreg_gradient needs-other-shape+downhill: TWO the residual has the wrong sign; and the weight gradient is flat
def linreg_gradient(X, y, w, b):
    miss = y - (X @ w + b)
    slope_w = torch.mean(X * miss, 0)
    slope_b = torch.mean(miss)
    return slope_w, slope_b

# %% wrong linreg_gradient summed: the bias's gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    r = linreg(X, w, b) - y
    return X.T @ r / len(X), r.sum()

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    m = X.shape[1]
    err = torch.matmul(X, w) + b - y
    grad_w = (1 / m) * torch.matmul(X.T, err)
    grad_b = (1 / m) * torch.sum(err)
    return grad_w, grad_b

# %% wrong linreg_gradient not-a-column: the gradient for w is flat
def linreg_gradient(X, y, w, b):
    residual = X @ w + b - y
    per_example = residual * X
    return per_example.mean(dim=0), residual.mean()

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO the prediction leaves out b; and a factor 2 from ignoring the half
def linreg_gradient(X, y, w, b):
    N = y.shape[0]
    y_pred = X @ w
    dw = 2 / N * X.T @ (y_pred - y)
    db = 2 / N * (y_pred - y).sum()
    return dw, db

# %% wrong linreg_gradient product-of-means: multiplies the mean feature by the mean residual, instead of averaging the products
def linreg_gradient(X, y, w, b):
    mean_residual = (linreg(X, w, b) - y).mean()
    dw = X.mean(dim=0).reshape(-1, 1) * mean_residual
    return dw, mean_residual.reshape(1)

# %% wrong linreg_gradient wrong-size: divides by numel of X, which is n times d, for the weights
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    dw = X.t() @ r / X.numel()
    db = r.sum(0) / y.numel()
    return dw, db

# %% wrong linreg_gradient overwrites-total: the loop assigns instead of accumulating, so only the last example counts
def linreg_gradient(X, y, w, b):
    n = len(X)
    dw, db = torch.zeros_like(w), torch.zeros_like(b)
    for i in range(n):
        err = X[i] @ w + b - y[i]
        dw = err * X[i].reshape(-1, 1)
        db = err
    return dw / n, db / n

# %% wrong linreg_gradient loss-for-residual: puts the squared loss into the chain rule where the residual belongs
def linreg_gradient(X, y, w, b):
    error = squared_loss(linreg(X, w, b), y)
    return (X * error).mean(0).unsqueeze(1), error.mean(0)

# %% wrong linreg_gradient subtraction-reversed+summed: TWO the residual has the wrong sign; and the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    resid = y - (X @ w + b)
    gw = X.T @ resid / X.shape[0]
    gb = resid.sum(dim=0)
    return gw, gb

# %% wrong linreg_gradient product-of-means: multiplies the mean feature by the mean residual
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return X.mean(0).reshape(-1, 1) * r.mean(), r.mean(0)

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    m = X.shape[1]
    r = X @ w + b - y
    return X.T @ r / m, r.sum(0) / m

# %% wrong linreg_gradient extra-division: the bias gradient is averaged and then divided by n again
def linreg_gradient(X, y, w, b):
    n = len(X)
    r = linreg(X, w, b) - y
    return X.T @ r / n, r.mean(dim=0) / n

# %% wrong linreg_gradient loss-for-residual: uses the squared loss in place of the residual
def linreg_gradient(X, y, w, b):
    error = squared_loss(linreg(X, w, b), y)
    return X.T @ error / len(X), error.mean(0)

# %% wrong linreg_gradient extra-factor+residual-without-bias: TWO the residual leaves out the bias; and a factor 2 from forgetting the half
def linreg_gradient(X, y, w, b):
    r = X @ w - y
    return 2 * X.T @ r / len(X), 2 * r.mean(0)

# %% wrong linreg_gradient summed: the bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    m = X.shape[0]
    dz = X @ w + b - y
    dw = 1 / m * X.T @ dz
    db = dz.sum(axis=0)
    return dw, db

# %% wrong linreg_gradient loss-for-residual: uses the squared loss where the residual belongs
def linreg_gradient(X, y, w, b):
    err = squared_loss(linreg(X, w, b), y)
    return X.T @ err / len(X), err.mean().reshape(1)

# %% wrong linreg_gradient wrong-size: divides by the number of features
def linreg_gradient(X, y, w, b):
    n = X.shape[1]
    residual = torch.matmul(X, w) + b - y
    grad_w = torch.matmul(X.T, residual) / n
    grad_b = residual.sum(0) / n
    return grad_w, grad_b

# %% wrong linreg_gradient extra-factor+downhill: TWO residual has the opposite sign; factor 2 of the loss without a half
def linreg_gradient(X, y, w, b):
    e = y - (X @ w + b)
    k = 2 / len(y)
    return k * X.T @ e, k * e.sum(0)

# %% wrong linreg_gradient summed: the bias gradient is summed but not divided by n
def linreg_gradient(X, y, w, b):
    m = len(y)
    dz = X @ w + b - y
    dw = (1 / m) * X.T @ dz
    db = dz.sum(axis=0)
    return dw, db

# %% wrong linreg_gradient loss-for-residual: uses the squared loss where the residual belongs
def linreg_gradient(X, y, w, b):
    err = squared_loss(linreg(X, w, b), y)
    return X.T @ err / len(X), err.mean(0)

# %% wrong linreg_gradient reshape-for-transpose: reshape used in place of a transpose
def linreg_gradient(X, y, w, b):
    n, d = X.shape
    r = X @ w + b - y
    grad_w = X.reshape(d, n) @ r / n
    grad_b = r.mean().reshape(1)
    return grad_w, grad_b

# %% wrong linreg_gradient summed: bias gradient is summed, not averaged
def linreg_gradient(X, y, w, b):
    n = len(X)
    r = linreg(X, w, b) - y
    dw = X.T @ r / n
    db = r.sum(dim=0)
    return dw, db

# %% wrong linreg_gradient downhill: TWO residual has the wrong sign; bias gradient is a scalar, not shape (1,)
def linreg_gradient(X, y, w, b):
    error = y - (X @ w + b)
    grad_w = (1 / X.shape[0]) * (X.T @ error)
    grad_b = error.mean()
    return grad_w, grad_b

# %% wrong linreg_gradient factor-two: keeps a factor 2 that the half cancels
def linreg_gradient(X, y, w, b):
    """The gradient of the mean loss with respect to w and to b."""
    diff = X @ w + b - y
    return 2 * X.T @ diff / len(y), 2 * diff.mean(0)

# %% wrong linreg_gradient summed: gradient of the sum, not divided by n
def linreg_gradient(X, y, w, b):
    err = linreg(X, w, b) - y
    dw = X.T @ err
    db = err.sum(dim=0)
    return dw, db

# %% wrong linreg_gradient summed: the bias gradient is summed and not divided by n
def linreg_gradient(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(X), r.sum(dim=0)

# %% wrong linreg_gradient subtraction-reversed+summed: TWO the residual has the wrong sign; neither gradient is divided by n
def linreg_gradient(X, y, w, b):
    r = y - linreg(X, w, b)
    return X.T @ r, r.sum(0)

# %% right data_iter: a list of pairs from a split permutation
def data_iter(batch_size, features, labels):
    return [(features[i], labels[i]) for i in torch.randperm(len(labels)).split(batch_size)]

# %% right data_iter: orders by random keys and returns a list
def data_iter(batch_size, features, labels):
    lottery = torch.rand(len(features)).argsort()
    return [(features[chunk], labels[chunk]) for chunk in lottery.split(batch_size)]

# %% right data_iter: returns a list, by splitting a permutation
def data_iter(batch_size, features, labels):
    groups = torch.randperm(features.size(0)).split(batch_size)
    return [(features.index_select(0, g), labels.index_select(0, g)) for g in groups]

# %% right data_iter: pops row numbers from a shuffled Python list, and returns a list
import random

def data_iter(batch_size, features, labels):
    waiting = random.sample(range(len(features)), len(features))
    batches = []
    while waiting:
        chosen = [waiting.pop() for _ in range(min(batch_size, len(waiting)))]
        batches.append((features[chosen], labels[chosen]))
    return batches

# %% right data_iter: argsort of random keys, split and zipped into a list
def data_iter(batch_size, features, labels):
    order = torch.rand(len(labels)).argsort()
    return list(zip(features[order].split(batch_size), labels[order].split(batch_size)))

# %% right data_iter: list from a split permutation
def data_iter(batch_size, features, labels):
    return [(features[rows], labels[rows]) for rows in torch.randperm(len(labels)).split(batch_size)]

# %% right data_iter: while loop that eats a shuffled Python list
import random

def data_iter(batch_size, features, labels):
    left = random.sample(range(len(labels)), len(labels))
    out = []
    while left:
        now, left = left[:batch_size], left[batch_size:]
        out.append((features[now], labels[now]))
    return out

# %% right data_iter: Python's shuffle and a list of batches
import random

def data_iter(batch_size, features, labels):
    order = random.sample(range(len(labels)), len(labels))
    batches = []
    while order:
        now, order = order[:batch_size], order[batch_size:]
        batches.append((features[now], labels[now]))
    return batches

# %% right data_iter: a list from split
def data_iter(batch_size, features, labels):
    return [(features[rows], labels[rows]) for rows in torch.rand(len(labels)).argsort().split(batch_size)]

# %% wrong data_iter wrong-function: chunk takes the number of pieces, not their size
def data_iter(batch_size, features, labels):
    for idx in torch.randperm(len(features)).chunk(batch_size):
        yield features[idx], labels[idx]

# %% wrong data_iter shuffles-blocks: only the order of the batches is shuffled, so the same rows always share a batch
import random

def data_iter(batch_size, features, labels):
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter count-off-by-one: the slice end is treated as inclusive, so each full batch loses one row
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    p = torch.randperm(n)
    for first in range(0, n, batch_size):
        last = first + batch_size - 1
        yield features[p[first:last]], labels[p[first:last]]

# %% wrong data_iter unpaired+drops-last: TWO features and labels get separate permutations; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    n = len(features)
    X = features[torch.randperm(n)]
    y = labels[torch.randperm(n)]
    for k in range(n // batch_size):
        yield X[k * batch_size:(k + 1) * batch_size], y[k * batch_size:(k + 1) * batch_size]

# %% wrong data_iter shuffles-blocks: shuffles the order of fixed batches only
import random

def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    starts = list(range(0, len(labels), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter drops-last: the leftover rows are never handed out
def data_iter(batch_size, features, labels):
    batches = []
    current = []
    for idx in torch.randperm(features.shape[0]).tolist():
        current.append(idx)
        if len(current) == batch_size:
            batches.append((features[current], labels[current]))
            current = []
    return batches

# %% wrong data_iter same-every-call: seeds its generator anew, so every call shuffles alike
import numpy as np

def data_iter(batch_size, features, labels):
    rs = np.random.RandomState(42)
    n_obs = len(features)
    order = torch.as_tensor(rs.permutation(n_obs))
    pos = 0
    while pos < n_obs:
        take = order[pos:pos + batch_size]
        pos += batch_size
        yield features[take], labels[take]

# %% wrong data_iter unpaired+drops-last: TWO features and labels get separate shuffles; and floor division drops the short batch
def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    n = len(features)
    mixed_X = features[torch.randperm(n)]
    mixed_y = labels[torch.randperm(n)]
    for k in range(n // batch_size):
        lo, hi = k * batch_size, (k + 1) * batch_size
        yield mixed_X[lo:hi], mixed_y[lo:hi]

# %% wrong data_iter shuffles-blocks: shuffles only the order of fixed batches
import random

def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter drops-last: never yields the leftover rows
def data_iter(batch_size, features, labels):
    current = []
    for i in torch.randperm(len(labels)).tolist():
        current.append(i)
        if len(current) == batch_size:
            yield features[current], labels[current]
            current = []

# %% wrong data_iter unpaired: slices the unshuffled labels beside shuffled features
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    perm = torch.randperm(n)
    X, y = features[perm], labels[perm]
    start = 0
    while start < n:
        end = min(start + batch_size, n)
        yield X[start:end], labels[start:end]
        start = end

# %% wrong data_iter empty-batch+fixed-seed: TWO a fixed seed gives the same shuffle in each call; and an extra empty batch when the size divides n
def data_iter(batch_size, features, labels):
    gen = torch.Generator().manual_seed(42)
    order = torch.randperm(len(features), generator=gen)
    num_batches = len(features) // batch_size + 1
    batches = []
    for k in range(num_batches):
        idx = order[k * batch_size:(k + 1) * batch_size]
        batches.append((features[idx], labels[idx]))
    return batches

# %% wrong data_iter shuffles-blocks: shuffles only the order of the batches, so the same examples always share one
import random

def data_iter(batch_size, features, labels):
    batches = list(zip(features.split(batch_size), labels.split(batch_size)))
    random.shuffle(batches)
    return batches

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    order = torch.randperm(features.shape[0])
    for idx in torch.chunk(order, batch_size):
        yield features[idx], labels[idx]

# %% wrong data_iter count-off-by-one: an inclusive end index, as in MATLAB, loses the last example of each batch
def data_iter(batch_size, features, labels):
    N = features.shape[0]
    p = torch.randperm(N)
    for first in range(0, N, batch_size):
        last = min(first + batch_size - 1, N)
        yield features[p[first:last], :], labels[p[first:last]]

# %% wrong data_iter with-replacement: each batch is sampled afresh from all the rows, so examples repeat or are missed
import numpy as np

def data_iter(batch_size, features, labels):
    n = len(labels)
    for done in range(0, n, batch_size):
        pick = np.random.choice(n, size=min(batch_size, n - done), replace=False)
        yield features[pick], labels[pick]

# %% wrong data_iter unpaired+drops-last: TWO the labels are not shuffled with the features; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    mixed = features[torch.randperm(len(features))]
    for k in range(len(features) // batch_size):
        rows = slice(k * batch_size, (k + 1) * batch_size)
        yield mixed[rows], labels[rows]

# %% wrong data_iter count-off-by-one: slice end is capped at n minus 1, losing one example
def data_iter(batch_size, features, labels):
    n = len(features)
    order = torch.randperm(n)
    for i in range(0, n, batch_size):
        rows = order[i : min(i + batch_size, n - 1)]
        yield features[rows], labels[rows]

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    for rows in torch.randperm(len(features)).chunk(batch_size):
        yield features[rows], labels[rows]

# %% wrong data_iter empty-batch: one batch too many, empty when the batch size divides n
def data_iter(batch_size, features, labels):
    n = len(features)
    order = torch.randperm(n)
    for k in range(n // batch_size + 1):
        rows = order[k * batch_size : (k + 1) * batch_size]
        yield features[rows], labels[rows]

# %% wrong data_iter unpaired+drops-last: TWO only the features are shuffled; and the short last batch is dropped
def data_iter(batch_size, features, labels):
    n = len(features)
    features = features[torch.randperm(n)]
    for i in range(0, n - batch_size + 1, batch_size):
        yield features[i : i + batch_size], labels[i : i + batch_size]

# %% wrong data_iter wrong-function: chunk takes the number of batches, not their size
def data_iter(batch_size, features, labels):
    order = torch.randperm(features.size(0))
    for rows in order.chunk(batch_size):
        yield features[rows], labels[rows]

# %% wrong data_iter shuffles-blocks: shuffles the order of fixed batches, not the examples
def data_iter(batch_size, features, labels):
    import random
    starts = list(range(0, len(features), batch_size))
    random.shuffle(starts)
    for s in starts:
        yield features[s:s + batch_size], labels[s:s + batch_size]

# %% wrong data_iter drops-last+fixed-seed: TWO fixed seed gives the same shuffle in each call; drops the short last batch
def data_iter(batch_size, features, labels):
    g = torch.Generator().manual_seed(42)
    perm = torch.randperm(len(features), generator=g)
    for k in range(len(features) // batch_size):
        take = perm[k * batch_size:(k + 1) * batch_size]
        yield features[take], labels[take]

# %% wrong data_iter with-replacement: random.shuffle on a tensor of indices duplicates entries
import random
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    idx = torch.arange(n)
    random.shuffle(idx)
    for i in range(0, n, batch_size):
        j = idx[i:i + batch_size]
        yield features[j], labels[j]

# %% wrong data_iter empty-batch: n // batch_size + 1 batches gives an empty one when the size divides n
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    num_batches = len(features) // batch_size + 1
    for k in range(num_batches):
        pick = order[k * batch_size:(k + 1) * batch_size]
        yield features[pick], labels[pick]

# %% wrong data_iter unpaired+fixed-seed: TWO seeds inside, so every call has the same order; labels are not shuffled with the features
def data_iter(batch_size, features, labels):
    torch.manual_seed(42)
    features = features[torch.randperm(len(features))]
    batches = []
    for i in range(0, len(features), batch_size):
        batches.append((features[i:i + batch_size], labels[i:i + batch_size]))
    return batches

# %% wrong data_iter no-shuffle: makes a permutation but slices the unshuffled data
def data_iter(batch_size, features, labels):
    """One epoch of shuffled minibatches, as pairs of features and labels."""
    n = len(features)
    indices = torch.randperm(n)
    for i in range(0, n, batch_size):
        yield features[i:i + batch_size], labels[i:i + batch_size]

# %% wrong data_iter one-batch: yield is outside the loop, so only the last batch comes
import random

def data_iter(batch_size, features, labels):
    num_examples = len(features)
    indices = list(range(num_examples))
    random.shuffle(indices)
    for i in range(0, num_examples, batch_size):
        batch_indices = torch.tensor(indices[i:min(i + batch_size, num_examples)])
    yield features[batch_indices], labels[batch_indices]

# %% wrong data_iter unpaired+drops-last: TWO features and labels shuffled separately; short last batch dropped
def data_iter(batch_size, features, labels):
    n = features.shape[0]
    X = features[torch.randperm(n)]
    y = labels[torch.randperm(n)]
    for k in range(n // batch_size):
        yield X[k * batch_size:(k + 1) * batch_size], y[k * batch_size:(k + 1) * batch_size]

# %% wrong data_iter drops-last: floor division drops the short last batch
def data_iter(batch_size, features, labels):
    idx = torch.randperm(len(features))
    n_batches = len(features) // batch_size
    for k in range(n_batches):
        sel = idx[k * batch_size:(k + 1) * batch_size]
        yield features[sel], labels[sel]

# %% wrong data_iter no-shuffle: shuffles the indices but never uses them
import random

def data_iter(batch_size, features, labels):
    n = len(features)
    indices = list(range(n))
    random.shuffle(indices)
    for i in range(0, n, batch_size):
        j = min(i + batch_size, n)
        yield features[i:j], labels[i:j]

# %% wrong data_iter not-pairs: return in place of yield gives only the first batch
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for i in range(0, len(features), batch_size):
        rows = order[i : i + batch_size]
        return features[rows], labels[rows]

# %% wrong data_iter drops-last+no-shuffle: TWO the shuffled order is never used; the short last batch is dropped
def data_iter(batch_size, features, labels):
    order = torch.randperm(len(features))
    for i in range(len(features) // batch_size):
        yield features[i * batch_size : (i + 1) * batch_size], labels[i * batch_size : (i + 1) * batch_size]

# %% right sgd: no_grad as a decorator, add_ with alpha, gradients set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% right sgd: no_grad as a decorator, add_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for tensor in params:
        tensor.add_(tensor.grad, alpha=-lr / batch_size)
        tensor.grad = None

# %% right sgd: no_grad as a decorator, sub_ with alpha, gradients set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    step = lr / batch_size
    for p in params:
        p.sub_(p.grad, alpha=step)
        p.grad = None

# %% right sgd: no_grad as a decorator, add_ with alpha, and gradients set to None
@torch.no_grad()
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        params[i].add_(params[i].grad, alpha=-lr / batch_size)
        params[i].grad = None

# %% right sgd: add_ with alpha on a detached view, gradient set to None
def sgd(params, lr, batch_size):
    for p in params:
        g, p.grad = p.grad, None
        p.detach().add_(g, alpha=-lr / batch_size)

# %% right sgd: add_ with alpha on a detached view, gradients set to None
def sgd(params, lr, batch_size):
    for p in params:
        p.detach().add_(p.grad, alpha=-lr / batch_size)
        p.grad = None

# %% right sgd: no_grad as a decorator, sub_ with alpha
@torch.no_grad()
def sgd(params, lr, batch_size):
    for p in params:
        p.sub_(p.grad, alpha=lr / batch_size)
        p.grad = None

# %% right sgd: sub_ with alpha, gradient set to None
def sgd(params, lr, batch_size):
    with torch.set_grad_enabled(False):
        for p in params:
            p.sub_(p.grad, alpha=lr / batch_size)
            p.grad = None

# %% wrong sgd rebinds: puts new tensors into the list instead of changing the same objects
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        new = params[i] - lr * params[i].grad / batch_size
        params[i].grad.zero_()
        params[i] = new.detach().requires_grad_()

# %% wrong sgd tracked-update: the in-place update of a tracked leaf is not inside no_grad
def sgd(params, lr, batch_size):
    step = lr / batch_size
    for theta in params:
        theta -= step * theta.grad
        theta.grad.zero_()

# %% wrong sgd no-division+not-called: TWO does not divide by batch_size; and zero_ is named without being called, so gradients stay
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p.sub_(lr * p.grad)
            p.grad.zero_

# %% wrong sgd gradient-kept: clears only the last parameter's gradient, by indentation
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd rebinds: puts new tensors into the list instead of changing the old ones
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        old = params[i]
        new = old - lr * old.grad / batch_size
        old.grad.zero_()
        params[i] = new.detach().requires_grad_(True)

# %% wrong sgd changed-every-round: the rate is divided by the batch size again for every parameter
def sgd(params, lr, batch_size):
    for theta in params:
        lr /= batch_size
        theta.data -= lr * theta.grad.data
        theta.grad.data.zero_()

# %% wrong sgd no-division+not-called: TWO no division by the batch size; and zero_ is named but not called
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    for param in params:
        change = lr * param.grad
        with torch.no_grad():
            param -= change
        param.grad.zero_

# %% wrong sgd rebinds: rebinds the loop variable, so nothing moves
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    with torch.no_grad():
        for p in params:
            g = p.grad
            p = p - lr * g / batch_size
            g.zero_()

# %% wrong sgd fixed-count: assumes that there are exactly two parameters
def sgd(params, lr, batch_size):
    w, b = params
    w.data -= lr * w.grad / batch_size
    b.data -= lr * b.grad / batch_size
    w.grad.zero_()
    b.grad.zero_()

# %% wrong sgd no-division+not-called: TWO does not divide by the batch size; and zero_ is named but never called
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        with torch.no_grad():
            params[i].add_(-lr * params[i].grad)
        params[i].grad.zero_

# %% wrong sgd rebinds: puts new tensors into the list instead of changing the same objects
def sgd(params, lr, batch_size):
    for i, p in enumerate(params):
        moved = p.detach() - lr * p.grad / batch_size
        p.grad.zero_()
        params[i] = moved.requires_grad_()

# %% wrong sgd gradient-kept: the clearing is outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd reduced-too-early: sums the entries of the gradient, misreading the sum over the batch
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for theta in params:
            theta -= (lr / batch_size) * theta.grad.sum()
            theta.grad.zero_()

# %% wrong sgd changed-every-round: the rate is divided again for every parameter in the list
def sgd(params, lr, batch_size):
    for param in params:
        lr = lr / batch_size
        param.data -= lr * param.grad
        param.grad = None

# %% wrong sgd no-division+not-called: TWO does not divide by the batch size; and zero_ is named but never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p[...] = p - lr * p.grad
            p.grad.zero_

# %% wrong sgd brackets: brackets divide the parameter itself by the batch size
def sgd(params, lr, batch_size):
    for p in params:
        p.data = (p.data - lr * p.grad) / batch_size
        p.grad.zero_()

# %% wrong sgd changed-every-round: lr is divided again for each parameter
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            lr = lr / batch_size
            p -= lr * p.grad
            p.grad = None

# %% wrong sgd parameter-unused: TWO steps uphill; and divides by the number of parameters
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p.add_(lr * p.grad / len(params))
            p.grad.zero_()

# %% wrong sgd rebinds+gradient-kept: puts new tensors into the list and leaves the originals as they were
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        new = params[i] - lr * params[i].grad / batch_size
        params[i] = new.detach().requires_grad_(True)

# %% wrong sgd changed-every-round: divides lr again for each parameter
def sgd(params, lr, batch_size):
    for p in params:
        lr /= batch_size
        p.data -= lr * p.grad
        p.grad.zero_()

# %% wrong sgd no-division+not-called: TWO no division by the batch size; zero_ is never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for theta in params:
            theta.sub_(lr * theta.grad)
            theta.grad.zero_

# %% wrong sgd gradient-kept: zero_ is named but not called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_

# %% wrong sgd rebinds: puts new tensors in the list instead of changing the same objects
def sgd(params, lr, batch_size):
    for i in range(len(params)):
        new = params[i] - lr * params[i].grad / batch_size
        params[i].grad.zero_()
        params[i] = new.detach().requires_grad_(True)

# %% wrong sgd gradient-kept: clearing is indented outside the loop, so only the last gradient is cleared
def sgd(params, lr, batch_size):
    step = lr / batch_size
    with torch.no_grad():
        for theta in params:
            theta -= step * theta.grad
        theta.grad.zero_()

# %% wrong sgd wrong-sign+no-division: TWO steps up the gradient; no division by the batch size
def sgd(params, lr, batch_size):
    for p in params:
        with torch.no_grad():
            p += lr * p.grad
        p.grad.zero_()

# %% wrong sgd rebinds: rebinds the loop variable, so the parameters never move
def sgd(params, lr, batch_size):
    """One step of minibatch stochastic gradient descent, in place."""
    with torch.no_grad():
        for param in params:
            g = param.grad
            param = param - lr * g / batch_size
            g.zero_()

# %% wrong sgd tracked-update: in-place update of a leaf without no_grad
def sgd(params, lr, batch_size):
    for p in params:
        p -= lr * p.grad / batch_size
        p.grad.zero_()

# %% wrong sgd no-division+not-called: TWO no division by the batch size; zero_ named but never called
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            p -= lr * p.grad
            p.grad.zero_

# %% wrong sgd rebinds: rebinds the loop variable instead of updating in place
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for p in params:
            g = p.grad / batch_size
            p.grad.zero_()
            p = p - lr * g

# %% right train_linreg: a local helper for the losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses(X, y):
        return squared_loss(linreg(X, w, b), y)

    history = []
    while len(history) < num_epochs:
        for X, y in data_iter(batch_size, features, labels):
            losses(X, y).sum().backward()
            sgd([w, b], lr, X.shape[0])
        history.append(losses(features, labels).mean().item())
    return history

# %% right train_linreg: small inner helpers and a comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses_on(inputs, targets):
        return squared_loss(linreg(inputs, w, b), targets)

    def run_epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            losses_on(xb, yb).sum().backward()
            sgd([w, b], lr, xb.size(0))
        return losses_on(features, labels).detach().mean()

    return [run_epoch() for _ in range(num_epochs)]

# %% right train_linreg: inner helper for one epoch, and a list comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses_on(X, y):
        return squared_loss(linreg(X, w, b), y)

    def run_epoch():
        for X, y in data_iter(batch_size, features, labels):
            losses_on(X, y).sum().backward()
            sgd([w, b], lr, X.size(0))
        return losses_on(features, labels).mean().item()

    return [run_epoch() for _ in range(num_epochs)]

# %% right train_linreg: an inner function for one epoch, and a comprehension
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def losses_on(X, y):
        return squared_loss(linreg(X, w, b), y)

    def one_epoch():
        for X, y in data_iter(batch_size, features, labels):
            each = losses_on(X, y)
            each.backward(torch.ones_like(each))
            sgd([w, b], lr, each.numel())
        return losses_on(features, labels).mean().item()

    return [one_epoch() for _ in range(num_epochs)]

# %% right train_linreg: nested epoch function and backward with a vector of ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def epoch():
        for X, y in data_iter(batch_size, features, labels):
            each = squared_loss(linreg(X, w, b), y)
            each.backward(torch.ones_like(each))
            sgd([w, b], lr, each.numel())
        return squared_loss(linreg(features, w.detach(), b.detach()), labels).mean().item()

    return [epoch() for _ in range(num_epochs)]

# %% right train_linreg: inner function for an epoch, backward with a vector of ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            each = squared_loss(linreg(xb, w, b), yb)
            each.backward(torch.ones_like(each))
            sgd([w, b], lr, xb.shape[0])
        return squared_loss(linreg(features, w, b), labels).mean().item()
    return [epoch() for _ in range(num_epochs)]

# %% right train_linreg: inner helper for the losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def each(X, y):
        return squared_loss(linreg(X, w, b), y)
    history = []
    while len(history) < num_epochs:
        for X, y in data_iter(batch_size, features, labels):
            each(X, y).sum().backward()
            sgd([w, b], lr, X.shape[0])
        history.append(each(features, labels).detach().mean().item())
    return history

# %% right train_linreg: mean loss with a batch size of one for sgd
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def L(X, y):
        return squared_loss(linreg(X, w, b), y).mean()

    history = []
    while len(history) < num_epochs:
        for batch in data_iter(batch_size, features, labels):
            L(*batch).backward()
            sgd([w, b], lr, 1)  # already a mean
        history.append(L(features, labels).item())
    return history

# %% right train_linreg: mean loss, with the learning rate scaled back by the batch length
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    def one_epoch():
        for xb, yb in data_iter(batch_size, features, labels):
            (squared_loss(linreg(xb, w, b), yb).mean() * len(xb)).backward()
            sgd([w, b], lr, len(xb))
        return squared_loss(linreg(features, w.detach(), b.detach()), labels).mean().item()

    return [one_epoch() for _ in range(num_epochs)]

# %% right train_linreg: while loop, and a mean loss with batch size 1
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    while len(history) < num_epochs:
        for batch in data_iter(batch_size, features, labels):
            squared_loss(linreg(batch[0], w, b), batch[1]).mean().backward()
            sgd([w, b], lr, 1)
        history += [squared_loss(linreg(features, w, b), labels).detach().mean().item()]
    return history

# %% wrong train_linreg generator-used-up: the generator is made once, so it is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for epoch in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg stale-loss: reports the running mean of the losses during the epoch, as Keras does, not the loss at its end
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        total = 0.0
        for xb, yb in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(xb, w, b), yb).sum()
            loss.backward()
            sgd([w, b], lr, len(xb))
            total += loss.item()
        history.append(total / len(features))
    return history

# %% wrong train_linreg round-too-few: range(1, num_epochs) runs one epoch too few
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    L = []
    for ep in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            J = torch.sum(squared_loss(linreg(X, w, b), y))
            J.backward()
            sgd([w, b], lr, len(y))
        with torch.no_grad():
            L.append(torch.mean(squared_loss(linreg(features, w, b), labels)).item())
    return L

# %% wrong train_linreg divided-twice: TWO backward is called on the mean, so sgd divides a second time; and the reported loss is of the last batch only
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).mean()
            l.backward()
            sgd([w, b], lr, len(X))
        losses.append(l.item())
    return losses

# %% wrong train_linreg stale-loss: reports the running average of the batch losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    history = []
    for epoch in range(num_epochs):
        running_loss = 0.0
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).sum()
            loss.backward()
            sgd([w, b], lr, len(X))
            running_loss += loss.item()
        history.append(running_loss / len(features))
    return history

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    ep = 0
    while ep < num_epochs:
        for bx, by in data_iter(batch_size, features, labels):
            pred = linreg(bx, w, b)
            L = torch.mean(squared_loss(pred, by))
            L.backward()
            sgd([w, b], lr, by.shape[0])
        with torch.no_grad():
            out.append(torch.mean(squared_loss(linreg(features, w, b), labels)).item())
        ep += 1
    return out

# %% wrong train_linreg overwritten-in-loop: overwrites batch_size with the short last batch's size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    epochLosses = []
    for e in range(num_epochs):
        for batchX, batchY in data_iter(batch_size, features, labels):
            batch_size = len(batchX)
            squared_loss(linreg(batchX, w, b), batchY).sum().backward()
            sgd([w, b], lr, batch_size)
        full = squared_loss(linreg(features, w, b), labels)
        epochLosses.append(full.mean().item())
    return epochLosses

# %% wrong train_linreg short-batch: TWO shuffles once for all epochs; and tells sgd the nominal batch size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    net, loss = linreg, squared_loss
    minibatches = list(data_iter(batch_size, features, labels))
    record = []
    for epoch in range(num_epochs):
        for X, y in minibatches:
            l = loss(net(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            train_l = loss(net(features, w, b), labels)
            record.append(float(train_l.mean()))
    return record

# %% wrong train_linreg same-batches: makes the batches once, before the epochs
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    batches = list(data_iter(batch_size, features, labels))
    history = []
    for epoch in range(num_epochs):
        for X, y in batches:
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, len(y))
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running average of the batch losses
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    epoch_losses = []
    for _ in range(num_epochs):
        running = 0.0
        for xb, yb in data_iter(batch_size, features, labels):
            out = linreg(xb, w, b)
            loss = squared_loss(out, yb).sum()
            loss.backward()
            sgd([w, b], lr, xb.shape[0])
            running += loss.item()
        epoch_losses.append(running / len(features))
    return epoch_losses

# %% wrong train_linreg divided-twice: backward on the mean, so sgd divides a second time
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    params = [w, b]
    result = [0.0] * num_epochs
    for e in range(num_epochs):
        for batch in data_iter(batch_size, features, labels):
            inputs, targets = batch
            torch.mean(squared_loss(linreg(inputs, *params), targets)).backward()
            sgd(params, lr, len(inputs))
        result[e] = torch.mean(squared_loss(linreg(features, *params), labels)).item()
    return result

# %% wrong train_linreg keeps-graph+short-batch: TWO passes the nominal batch size for a short batch; and returns tracked tensors
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, batch_size)
        train_l = squared_loss(linreg(features, w, b), labels).mean()
        print(f"epoch {epoch + 1}, loss {train_l.item():f}")
        losses.append(train_l)
    return losses

# %% wrong train_linreg same-batches: the batches are made once, so there is no new shuffle in each epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = list(data_iter(batch_size, features, labels))
    J = [0.0] * num_epochs
    for k in range(num_epochs):
        for Xb, yb in batches:
            squared_loss(linreg(Xb, w, b), yb).sum().backward()
            sgd([w, b], lr, len(Xb))
        J[k] = squared_loss(linreg(features, w, b), labels).mean().item()
    return J

# %% wrong train_linreg overwritten-in-loop: batch_size is overwritten by the short last batch, and later epochs use that size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            batch_size = len(y)
            loss = squared_loss(linreg(X, w, b), y).sum()
            loss.backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running loss during the epoch, not the loss at its end
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    result = []
    while len(result) < num_epochs:
        total = 0
        for batch in data_iter(batch_size, features, labels):
            loss = torch.sum(squared_loss(linreg(batch[0], w, b), batch[1]))
            total += loss.item()
            loss.backward()
            sgd([w, b], lr, len(batch[0]))
        result.append(total / len(features))
    return result

# %% wrong train_linreg argument-overwritten: makes fresh parameters and trains those, not the given ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    w, b = init_linreg(features.shape[1])
    trace = []
    for it in range(num_epochs):
        for xs, ys in data_iter(batch_size, features, labels):
            fitted = linreg(xs, w, b)
            squared_loss(fitted, ys).sum().backward()
            sgd([w, b], lr, ys.shape[0])
        trace += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return trace

# %% wrong train_linreg round-too-few+divided-twice: TWO backward on the mean, so the batch size divides twice; and range(1, num_epochs) runs one epoch too few
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    cost = []
    for epoch in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], lr, X.shape[0])
        cost.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return cost

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    losses = []
    for epoch in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg wrong-variable: tells sgd the size of the whole data set
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(labels))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg loop-shadows: loop variables shadow the data, which shrinks to the last batch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for features, labels in data_iter(batch_size, features, labels):
            squared_loss(linreg(features, w, b), labels).sum().backward()
            sgd([w, b], lr, len(features))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg one-step-per-epoch: sgd is indented outside the batch loop, one step per epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
        sgd([w, b], lr, len(X))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg divided-twice: TWO backward on the mean so the step is divided twice; and reports the running loss of the epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        running = 0.0
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).mean()
            l.backward()
            sgd([w, b], lr, len(X))
            running += l.item() * len(X)
        losses.append(running / len(features))
    return losses

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg stale-loss: reports the running loss during the epoch, as Keras does
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    out = []
    for _ in range(num_epochs):
        running = 0.0
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y).sum()
            l.backward()
            sgd([w, b], lr, len(y))
            running += l.item()
        out.append(running / len(features))
    return out

# %% wrong train_linreg generator-used-up: makes the batches once, outside the epoch loop
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    losses = []
    for e in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, X.size(0))
        losses += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return losses

# %% wrong train_linreg round-too-few+short-batch: TWO nominal batch size for the short last batch; range(1, num_epochs) loses an epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    result = []
    for epoch in range(1, num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        with torch.no_grad():
            train_l = squared_loss(linreg(features, w, b), labels)
            result.append(float(train_l.mean()))
    return result

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for epoch in range(num_epochs):
        for xb, yb in batches:
            l = squared_loss(linreg(xb, w, b), yb)
            l.sum().backward()
            sgd([w, b], lr, len(xb))
        with torch.no_grad():
            out.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return out

# %% wrong train_linreg stale-loss: reports the running mean during the epoch, Keras style
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for _ in range(num_epochs):
        running = 0.0
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).sum()
            loss.backward()
            sgd([w, b], lr, len(y))
            running += loss.item()
        history.append(running / len(labels))
    return history

# %% wrong train_linreg argument-overwritten: initialises new parameters instead of training the given ones
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    w, b = init_linreg(features.shape[1])
    losses = []
    for e in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        losses += [squared_loss(linreg(features, w, b), labels).mean().item()]
    return losses

# %% wrong train_linreg divided-twice: TWO backward on the mean although sgd divides again; returns tensors instead of floats
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    log = []
    for ep in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            pred = linreg(X, w, b)
            squared_loss(pred, y).mean().backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            log.append(squared_loss(linreg(features, w, b), labels).mean())
    return log

# %% wrong train_linreg divided-twice: mean loss and sgd both divide by the batch size
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    """Trains w and b in place, and returns the mean loss after each epoch."""
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, len(X))
        with torch.no_grad():
            losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg generator-used-up: generator made once is exhausted after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    result = []
    for e in range(num_epochs):
        for xb, yb in batches:
            l = squared_loss(linreg(xb, w, b), yb)
            l.sum().backward()
            sgd([w, b], lr, xb.shape[0])
        full = squared_loss(linreg(features, w, b), labels)
        result.append(full.mean().item())
    return result

# %% wrong train_linreg loss-of-one-batch+short-batch: TWO nominal batch size used for the short batch; records the last batch's loss, not all the data's
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    all_losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            l = squared_loss(linreg(X, w, b), y)
            l.sum().backward()
            sgd([w, b], lr, batch_size)
        all_losses.append(l.mean().item())
    return all_losses

# %% wrong train_linreg divided-twice: backward on the mean, so sgd divides by the batch size twice
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    history = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, X.shape[0])
        with torch.no_grad():
            history.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return history

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    batches = data_iter(batch_size, features, labels)
    out = []
    for e in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(y))
        full = squared_loss(linreg(features, w, b), labels)
        out.append(full.mean().item())
    return out

# %% wrong train_linreg divided-twice: backward on the mean, and sgd divides by the batch size again
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    for epoch in range(num_epochs):
        for X, y in data_iter(batch_size, features, labels):
            squared_loss(linreg(X, w, b), y).mean().backward()
            sgd([w, b], lr, len(X))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% wrong train_linreg generator-used-up: the generator is made once and is empty after the first epoch
def train_linreg(features, labels, w, b, lr, batch_size, num_epochs):
    losses = []
    batches = data_iter(batch_size, features, labels)
    for epoch in range(num_epochs):
        for X, y in batches:
            squared_loss(linreg(X, w, b), y).sum().backward()
            sgd([w, b], lr, len(X))
        losses.append(squared_loss(linreg(features, w, b), labels).mean().item())
    return losses

# %% right repaired_descent: flat errors, and the earlier sgd with a batch size of 1
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).squeeze(1) - y
        (error**2 / 2).mean().backward()
        sgd([weight, bias], lr, 1)
    return weight, bias

# %% right repaired_descent: flattens the predictions and uses autograd.grad
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        error = (X @ weight + bias).squeeze(1) - y
        cost = (error**2 / 2).mean()
        g_w, g_b = torch.autograd.grad(cost, [weight, bias])
        with torch.no_grad():
            weight -= lr * g_w
            bias -= lr * g_b
    return weight.detach(), bias.item()

# %% right repaired_descent: flattens the predictions, and uses autograd.grad
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for _ in range(num_steps):
        error = (X @ weight + bias).squeeze(1) - y
        gw, gb = torch.autograd.grad((error**2 / 2).mean(), (weight, bias))
        with torch.no_grad():
            weight -= lr * gw
            bias -= lr * gb
    return weight.detach(), bias.item()

# %% right repaired_descent: flat predictions, autograd.grad, and fresh tensors at each step
def repaired_descent(X, y, lr, num_steps):
    params = [torch.zeros(X.shape[1], 1), torch.zeros(1)]
    for _ in range(num_steps):
        weight, bias = (p.requires_grad_() for p in params)
        error = (X @ weight)[:, 0] + bias - y
        slopes = torch.autograd.grad(error.square().mean() / 2, params)
        params = [p.detach() - lr * g for p, g in zip(params, slopes)]
    return tuple(params)

# %% right repaired_descent: flat predictions and autograd.grad, with nothing to clear
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias)[:, 0] - y
        slopes = torch.autograd.grad(error.square().mean() / 2, (weight, bias))
        with torch.no_grad():
            for p, slope in zip((weight, bias), slopes):
                p.sub_(lr * slope)
    return weight, bias

# %% right repaired_descent: flattens the predictions and reuses sgd
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        (error**2 / 2).sum().backward()
        sgd([weight, bias], lr, len(y))
    return weight, bias

# %% right repaired_descent: flattens the predictions and uses autograd.grad
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        gw, gb = torch.autograd.grad((error**2 / 2).mean(), [weight, bias])
        with torch.no_grad():
            weight -= lr * gw
            bias -= lr * gb
    return weight, bias

# %% right repaired_descent: reuses the chapter's functions
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        squared_loss(linreg(X, weight, bias), y).sum().backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so the error still broadcasts to (n, n)
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.t()
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad = None
    return weight, bias

# %% wrong repaired_descent other-loss: passes n to sgd although the cost is already a mean, so steps are n times too small
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(X @ weight + bias, y).mean()
        cost.backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias

# %% wrong repaired_descent bias-frozen: TWO the bias is never updated; and the half was removed from the cost
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    """The weights and the bias after num_steps steps of gradient descent from zero."""
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)  # fix 1
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()  # fix 2
            bias -= lr * bias.grad  # fix 3
    return weight, bias

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y_col = y.t()
    for step in range(num_steps):
        weight.grad = bias.grad = None
        error = X @ weight + bias - y_col
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
    return weight, bias

# %% wrong repaired_descent other-loss: hands the mean loss to sgd, which divides by n again
def repaired_descent(X, y, lr, num_steps):
    """The weights and the bias after num_steps steps of gradient descent from zero."""
    n, d = X.shape
    weight = torch.zeros(d, 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        cost = squared_loss(linreg(X, weight, bias), y).mean()
        cost.backward()
        sgd([weight, bias], lr, n)
    return weight, bias

# %% wrong repaired_descent bias-frozen: TWO the bias is still not updated; and the mean was changed into a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent broadcast: transposing flat labels does nothing, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    target = y.t()
    for step in range(num_steps):
        error = X @ weight + bias - target
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad = None
    return weight, bias

# %% wrong repaired_descent broadcast: the reshaped labels are thrown away, so the error still broadcasts
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y.reshape(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent stray-draw: takes the zero start for a bug, and starts from random weights
def repaired_descent(X, y, lr, num_steps):
    weight, bias = init_linreg(X.shape[1])
    target = y.view(-1, 1)
    for step in range(num_steps):
        error = X @ weight + bias - target
        (error**2 / 2).mean().backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad.zero_()
    return weight, bias

# %% wrong repaired_descent bias-frozen: TWO the half is removed from the cost; and the bias is still never updated
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = (X @ weight + bias).flatten() - y
        cost = (error**2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad.zero_()
        bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent broadcast: labels are made a row instead of a column, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.unsqueeze(0)
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent sum-for-mean: takes the mean for a bug and sums instead
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y[:, None]
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent cleared-before-use: clears the gradients between backward and the update
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        weight.grad.zero_()
        bias.grad.zero_()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent broadcast+other-loss: TWO sgd divides the mean's gradient by n again; and flat labels still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        sgd([weight, bias], lr, len(X))
    return weight, bias

# %% wrong repaired_descent broadcast: y.T does nothing to a flat vector, so it still broadcasts
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.T  # make y a column
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p -= lr * p.grad
                p.grad = None
    return weight, bias

# %% wrong repaired_descent cleared-before-use: clears the gradients between backward and the update
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    target = y[:, None]
    for step in range(num_steps):
        cost = ((X @ weight + bias - target)**2 / 2).mean()
        cost.backward()
        weight.grad.zero_()
        bias.grad.zero_()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent bias-frozen: TWO bias still never updated; mean changed to a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.unsqueeze(1)
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent broadcast: y.T does not make flat labels a column, so broadcasting remains
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.T  # fix 1
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad  # fix 2
            weight.grad.zero_()  # fix 3
            bias.grad.zero_()
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    y = y[:, None]
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            weight.grad.zero_()
            bias -= lr * bias.grad
    return weight, bias

# %% wrong repaired_descent too-early: gradients cleared between backward and the update, so nothing moves
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            for p in (weight, bias):
                p.grad.zero_()
                p -= lr * p.grad
    return weight, bias

# %% wrong repaired_descent bias-frozen: TWO mean changed to sum; the bias is still not updated
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.view(-1, 1)
        cost = (error**2 / 2).sum()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
        weight.grad = bias.grad = None
    return weight, bias

# %% wrong repaired_descent broadcast+sum-for-mean: TWO flat labels still broadcast; mean changed to a sum
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y
        cost = (error**2 / 2).sum()  # bug 1
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad  # bug 2
        weight.grad = None  # bug 3
        bias.grad = None
    return weight, bias

# %% wrong repaired_descent broadcast: y.T leaves flat labels flat, so they still broadcast
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.T
        cost = (error**2 / 2).mean()
        cost.backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
        weight.grad = None
        bias.grad = None
    return weight, bias

# %% wrong repaired_descent gradient-kept: the bias's gradient is never cleared
def repaired_descent(X, y, lr, num_steps):
    weight = torch.zeros(X.shape[1], 1, requires_grad=True)
    bias = torch.zeros(1, requires_grad=True)
    for step in range(num_steps):
        error = X @ weight + bias - y.reshape(-1, 1)
        (error**2 / 2).mean().backward()
        with torch.no_grad():
            weight -= lr * weight.grad
            bias -= lr * bias.grad
            weight.grad.zero_()
    return weight, bias

# %% right learning_rate_sweep: all rates at once, one column each
def learning_rate_sweep(X, y, rates, num_steps):
    eta = torch.tensor(rates, dtype=X.dtype)
    W, B = X.new_zeros(X.shape[1], len(rates)), X.new_zeros(len(rates))
    for _ in range(num_steps):
        R = X @ W + B - y
        W = W - eta * (X.T @ R) / len(X)
        B = B - eta * R.mean(0)
    return ((X @ W + B - y) ** 2).mean(0) / 2

# %% right learning_rate_sweep: augmented matrix with the gradient by hand, a flat tensor
def learning_rate_sweep(X, y, rates, num_steps):
    n = len(X)
    A = torch.cat([X, X.new_ones(n, 1)], 1)

    def final_loss(eta):
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta = theta - eta * (A.T @ (A @ theta - y)) / n
        return (A @ theta - y).square().mean() / 2

    return torch.stack(list(map(final_loss, rates)))

# %% right learning_rate_sweep: all rates at once, one column of parameters for each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], dim=1)
    eta = torch.tensor(rates, dtype=X.dtype)
    theta = torch.zeros(A.shape[1], len(rates), dtype=X.dtype)
    for _ in range(num_steps):
        theta = theta - eta * (A.T @ (A @ theta - y)) / len(A)
    return 0.5 * (A @ theta - y).square().mean(dim=0)

# %% right learning_rate_sweep: all the rates at once, with one column of parameters for each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], dim=1)
    eta = torch.tensor(rates, dtype=X.dtype)
    Theta = A.new_zeros(A.shape[1], len(rates))
    for _ in range(num_steps):
        Theta = Theta - eta * (A.T @ (A @ Theta - y)) / len(A)
    return ((A @ Theta - y) ** 2 / 2).mean(0).tolist()

# %% right learning_rate_sweep: all the rates at once, one column of parameters each
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.hstack([X, torch.ones_like(y)])
    eta = torch.tensor(rates, dtype=X.dtype)
    theta = A.new_zeros(A.shape[1], len(rates))
    for _ in range(num_steps):
        theta = theta - eta * (A.T @ (A @ theta - y)) / len(A)
    return ((A @ theta - y).square().mean(0) / 2).tolist()

# %% right learning_rate_sweep: bias folded into the matrix, gradient by hand
def learning_rate_sweep(X, y, rates, num_steps):
    A = torch.cat([X, torch.ones_like(y)], 1)
    finals = []
    for eta in rates:
        theta = A.new_zeros(A.shape[1], 1)
        for _ in range(num_steps):
            theta = theta - eta * (A.T @ (A @ theta - y) / len(A))
        finals.append(float((A @ theta - y).square().mean() / 2))
    return finals

# %% right learning_rate_sweep: hand gradient in an inner function
def learning_rate_sweep(X, y, rates, num_steps):
    def run(eta):
        w, b = X.new_zeros(X.shape[1], 1), X.new_zeros(1)
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - eta * gw, b - eta * gb
        return float(squared_loss(linreg(X, w, b), y).mean())
    return list(map(run, rates))

# %% wrong learning_rate_sweep carried-over: the parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    result = []
    for lr in rates:
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w, b = w - lr * dw, b - lr * db
        result.append(squared_loss(linreg(X, w, b), y).mean().item())
    return result

# %% wrong learning_rate_sweep too-early: records the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for rate in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], rate, 1)
        finals.append(loss.item())
    return finals

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights instead of zeros
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    return [train_linreg(X, y, *init_linreg(d), r, n, num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep missing-half+bias-frozen: TWO the bias is never updated; and the reported loss has no half
def learning_rate_sweep(X, y, rates, num_steps):
    out = torch.zeros(len(rates))
    for i, alpha in enumerate(rates):
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for k in range(num_steps):
            w -= alpha * linreg_gradient(X, y, w, b)[0]
        out[i] = ((X @ w + b - y) ** 2).mean()
    return out

# %% wrong learning_rate_sweep carried-over: parameters carry over from one rate to the next
def learning_rate_sweep(X, y, rates, num_steps):
    """The mean loss after num_steps full-batch steps from zero, for each rate."""
    w_start = torch.zeros(X.shape[1], 1)
    b_start = torch.zeros(1)
    results = []
    for rate in rates:
        w, b = w_start, b_start
        for i in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w -= rate * dw
            b -= rate * float(db)
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for alpha in rates:
        W = torch.zeros((X.size(1), 1), requires_grad=True)
        B = torch.zeros(1, requires_grad=True)
        for it in range(num_steps):
            J = squared_loss(linreg(X, W, B), y).mean()
            J.backward()
            sgd([W, B], alpha, 1)
        finals.append(J.item())
    return finals

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights
def learning_rate_sweep(X, y, rates, num_steps):
    """The mean loss after num_steps full-batch steps from zero, for each rate."""
    n, d = X.shape
    return [train_linreg(X, y, *init_linreg(d), lr, n, num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep round-too-few+result-doubled: TWO one step too few; and the reported loss has no half
def learning_rate_sweep(X, y, rates, num_steps):
    table = []
    for k in range(len(rates)):
        w = torch.zeros(X.shape[1], 1)
        b = torch.zeros(1)
        for t in range(1, num_steps):
            e = X @ w + b - y
            w = w - rates[k] * X.T @ e / X.shape[0]
            b = b - rates[k] * e.mean()
        e = X @ w + b - y
        table.append(float((e ** 2).mean()))
    return table

# %% wrong learning_rate_sweep carried-over: does not reset the parameters between rates
def learning_rate_sweep(X, y, rates, num_steps):
    """The mean loss after num_steps full-batch steps from zero, for each rate."""
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for lr in rates:
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w = w - lr * dw
            b = b - lr * db
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep too-early: records the loss from before the last step
def final_loss(X, y, lr, steps):
    w = torch.zeros((X.size(1), 1), requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    for _ in range(steps):
        loss = squared_loss(linreg(X, w, b), y)
        loss.sum().backward()
        sgd([w, b], lr, len(X))
    return loss.mean().item()


def learning_rate_sweep(X, y, rates, num_steps):
    return [final_loss(X, y, r, num_steps) for r in rates]

# %% wrong learning_rate_sweep random-start: starts from init_linreg's random weights
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    finals = []
    for rate in rates:
        w, b = init_linreg(d)
        curve = train_linreg(X, y, w, b, rate, n, num_steps)
        finals.append(curve[-1])
    return finals

# %% wrong learning_rate_sweep round-too-few+result-doubled: TWO takes one step too few; and reports the loss without the half
def learning_rate_sweep(X, y, rates, num_steps):
    results = torch.zeros(len(rates))
    for i, eta in enumerate(rates):
        w = torch.zeros(X.shape[1], 1)
        b = torch.zeros(1)
        for t in range(1, num_steps):
            r = X @ w + b - y
            w -= eta * X.T @ r / len(X)
            b -= eta * r.mean()
        results[i] = ((X @ w + b - y) ** 2).mean()
    return results

# %% wrong learning_rate_sweep carried-over: w = w0 is not a copy, so each rate continues from the last one's result
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for alpha in rates:
        w, b = w0, b0
        for k in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w -= alpha * gw
            b -= alpha * gb
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    def run(lr):
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        return loss.item()

    return list(map(run, rates))

# %% wrong learning_rate_sweep already-updated: the bias gradient is computed after the weights have already moved
def learning_rate_sweep(X, y, rates, num_steps):
    n, d = X.shape
    finals = []
    for eta in rates:
        w, b = torch.zeros(d, 1), 0.0
        for t in range(num_steps):
            w = w - eta * X.T @ (X @ w + b - y) / n
            b = b - eta * (X @ w + b - y).mean()
        finals.append(float(((X @ w + b - y) ** 2).mean() / 2))
    return finals

# %% wrong learning_rate_sweep extreme-for-last: returns the lowest loss of each run, not the final one
def learning_rate_sweep(X, y, rates, num_steps):
    scores = []
    for rate in rates:
        w = torch.zeros((X.shape[1], 1), requires_grad=True)
        b = torch.zeros((1,), requires_grad=True)
        curve = train_linreg(X, y, w, b, rate, len(X), num_steps)
        scores.append(min(curve))
    return scores

# %% wrong learning_rate_sweep random-start: TWO starts from random weights; and uses minibatches of 10 instead of all the data
def learning_rate_sweep(X, y, rates, num_steps):
    d = X.shape[1]
    return [train_linreg(X, y, *init_linreg(d), lr, 10, num_steps)[-1] for lr in rates]

# %% wrong learning_rate_sweep carried-over: the shared starting zeros are changed in place, so rates carry on from each other
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for lr in rates:
        w, b = w0, b0
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w -= lr * gw
            b -= lr * gb
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for _ in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        out.append(loss.item())
    return out

# %% wrong learning_rate_sweep extreme-for-last: takes the best loss along the way instead of the last
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        out.append(min(train_linreg(X, y, w, b, lr, len(X), num_steps)))
    return out

# %% wrong learning_rate_sweep already-updated: the bias gradient is computed after w has already moved
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
        for _ in range(num_steps):
            w = w - lr * X.T @ (X @ w + b - y) / len(X)
            b = b - lr * (X @ w + b - y).mean()
        out.append(squared_loss(X @ w + b, y).mean().item())
    return out

# %% wrong learning_rate_sweep random-start: TWO random start from init_linreg; and minibatches of 10 instead of all the data
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w, b = init_linreg(X.shape[1])
        out.append(train_linreg(X, y, w, b, lr, 10, num_steps)[-1])
    return out

# %% wrong learning_rate_sweep carried-over: the start is aliased and changed in place, so later rates continue from earlier ones
def learning_rate_sweep(X, y, rates, num_steps):
    w0, b0 = torch.zeros(X.shape[1], 1), torch.zeros(1)
    results = []
    for lr in rates:
        w, b = w0, b0
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w -= lr * gw
            b -= lr * gb
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    ans = []
    for rate in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for t in range(num_steps):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], rate, 1)
        ans.append(L.item())
    return ans

# %% wrong learning_rate_sweep stray-draw: TWO minibatches of 10 for the full batch; best loss for the final one
def learning_rate_sweep(X, y, rates, num_steps):
    scores = []
    for lr in rates:
        w = torch.zeros((X.size(1), 1), requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        curve = train_linreg(X, y, w, b, lr, 10, num_steps)
        scores.append(min(curve))
    return scores

# %% wrong learning_rate_sweep carried-over: parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w = torch.zeros(X.shape[1], 1, requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    return [train_linreg(X, y, w, b, r, len(X), num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    finals = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for t in range(num_steps):
            L = squared_loss(linreg(X, w, b), y).mean()
            L.backward()
            sgd([w, b], lr, 1)
        finals.append(L.item())
    return finals

# %% wrong learning_rate_sweep random-start: TWO random start from init_linreg; minibatches of 10 instead of all the data
def learning_rate_sweep(X, y, rates, num_steps):
    results = []
    for rate in rates:
        w, b = init_linreg(X.shape[1])
        curve = train_linreg(X, y, w, b, rate, 10, num_steps)
        results.append(curve[-1])
    return results

# %% wrong learning_rate_sweep carried-over: parameters are not reset between the rates
def learning_rate_sweep(X, y, rates, num_steps):
    w = torch.zeros(X.shape[1], 1)
    b = torch.zeros(1)
    finals = []
    for rate in rates:
        for _ in range(num_steps):
            dw, db = linreg_gradient(X, y, w, b)
            w, b = w - rate * dw, b - rate * db
        finals.append(squared_loss(linreg(X, w, b), y).mean().item())
    return finals

# %% wrong learning_rate_sweep too-early: reports the loss from before the last step
def learning_rate_sweep(X, y, rates, num_steps):
    out = []
    for lr in rates:
        w = torch.zeros(X.shape[1], 1, requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        for i in range(num_steps):
            loss = squared_loss(linreg(X, w, b), y).mean()
            loss.backward()
            sgd([w, b], lr, 1)
        out.append(loss.item())
    return out

# %% wrong learning_rate_sweep random-start: starts from random weights, not zero
def learning_rate_sweep(X, y, rates, num_steps):
    return [train_linreg(X, y, *init_linreg(X.shape[1]), r, len(X), num_steps)[-1] for r in rates]

# %% wrong learning_rate_sweep carried-over: parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w = torch.zeros(X.shape[1], 1)
    b = torch.zeros(1)
    results = []
    for rate in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - rate * gw, b - rate * gb
        results.append(squared_loss(linreg(X, w, b), y).mean().item())
    return results

# %% wrong learning_rate_sweep carried-over: the parameters are not reset between rates
def learning_rate_sweep(X, y, rates, num_steps):
    w, b = torch.zeros(X.shape[1], 1), torch.zeros(1)
    out = []
    for lr in rates:
        for _ in range(num_steps):
            gw, gb = linreg_gradient(X, y, w, b)
            w, b = w - lr * gw, b - lr * gb
        out.append(squared_loss(linreg(X, w, b), y).mean().item())
    return out

# %% right gradient_scatter: per-example gradients, reshaped into batches
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    gk = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (gk - each.mean(0)).square().sum(1).mean().sqrt().item()

# %% right gradient_scatter: per-example gradients reshaped into batches, no loop
def gradient_scatter(X, y, w, b, batch_size):
    per_example = X * (X @ w + b - y)                                    # (n, d)
    per_batch = per_example.reshape(-1, batch_size, X.shape[1]).mean(1)  # (K, d)
    deviation = per_batch - per_example.mean(0)
    return deviation.pow(2).sum(1).mean().sqrt()

# %% right gradient_scatter: per-example gradients, reshaped into batches
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (per_batch - each.mean(0)).pow(2).sum(1).mean().sqrt()

# %% right gradient_scatter: per-example gradients in a 3-D array, and the population variance
def gradient_scatter(X, y, w, b, batch_size):
    per_example = X * (X @ w + b - y)
    per_batch = per_example.reshape(-1, batch_size, X.shape[1]).mean(1)
    return per_batch.var(dim=0, unbiased=False).sum().sqrt().item()

# %% right gradient_scatter: per-example gradients reshaped into batches, with no loop
def gradient_scatter(X, y, w, b, batch_size):
    each = (X * (X @ w + b - y)).detach()
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (torch.linalg.norm(per_batch - each.mean(0)) / len(per_batch) ** 0.5).item()

# %% right gradient_scatter: vectorised, by reshaping per-example gradients
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (per_batch - each.mean(0)).pow(2).sum(1).mean().sqrt().item()

# %% right gradient_scatter: per-example gradients reshaped into batches
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    per_batch = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (per_batch - each.mean(0)).square().sum(1).mean().sqrt().item()

# %% right gradient_scatter: all the batches at once by reshaping
def gradient_scatter(X, y, w, b, batch_size):
    each = X * (X @ w + b - y)
    gk = each.reshape(-1, batch_size, X.shape[1]).mean(1)
    return (gk - each.mean(0)).pow(2).sum(1).mean().sqrt().item()

# %% right gradient_scatter: split and stack
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    gs = torch.stack([linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))])
    return ((gs - g).norm() / len(gs) ** 0.5).item()

# %% wrong gradient_scatter mean-distance: takes the mean of the distances, not their root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    dists = [torch.norm(linreg_gradient(Xk, yk, w, b)[0] - g) for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return sum(dists) / len(dists)

# %% wrong gradient_scatter shuffled: uses data_iter, which shuffles, instead of the stored order
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    sq = []
    for Xb, yb in data_iter(batch_size, X, y):
        gb, _ = linreg_gradient(Xb, yb, w, b)
        sq.append(((gb - full) ** 2).sum())
    return torch.stack(sq).mean().sqrt()

# %% wrong gradient_scatter per-entry: averages over the gradient's entries too, instead of summing them
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    G = torch.stack([linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0] for i in range(0, len(X), batch_size)])
    return torch.sqrt(torch.mean((G - g) ** 2))

# %% wrong gradient_scatter no-root+other-count: TWO divides by n instead of the number of batches; and the square root is missing
def gradient_scatter(X, y, w, b, batch_size):
    n = len(X)
    g = linreg_gradient(X, y, w, b)[0]
    total = 0
    for s in range(0, n, batch_size):
        gk = linreg_gradient(X[s:s + batch_size], y[s:s + batch_size], w, b)[0]
        total += ((gk - g) ** 2).sum().item()
    return total / n

# %% wrong gradient_scatter mean-distance: mean distance instead of root mean square
def gradient_scatter(X, y, w, b, batch_size):
    """The root mean square distance of the batches' gradients for w from the full gradient."""
    g, _ = linreg_gradient(X, y, w, b)
    distances = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        distances.append(torch.sqrt(((gk - g) ** 2).sum()).item())
    return sum(distances) / len(distances)

# %% wrong gradient_scatter shuffled: shuffled batches from data_iter, not the stored order
import math

def gradient_scatter(X, y, w, b, batch_size):
    fullGrad = linreg_gradient(X, y, w, b)[0]
    total = 0
    K = 0
    for bx, by in data_iter(batch_size, X, y):
        total += torch.norm(linreg_gradient(bx, by, w, b)[0] - fullGrad).item() ** 2
        K += 1
    return math.sqrt(total / K)

# %% wrong gradient_scatter wrong-function: chunk takes the number of batches, not their size
def gradient_scatter(X, y, w, b, batch_size):
    g_all = linreg_gradient(X, y, w, b)[0]
    pieces = zip(torch.chunk(X, batch_size), torch.chunk(y, batch_size))
    sq = [(linreg_gradient(xs, ys, w, b)[0] - g_all).square().sum() for xs, ys in pieces]
    return torch.stack(sq).mean().sqrt().item()

# %% wrong gradient_scatter piece-number-as-row+no-root: TWO batches start at k instead of k times the batch size; and no square root
def gradient_scatter(X, y, w, b, batch_size):
    """The root mean square distance of the batches' gradients for w from the full gradient."""
    K = len(X) // batch_size
    g = linreg_gradient(X, y, w, b)[0]
    s = 0.0
    for k in range(K):
        g_k = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)[0]
        s = s + torch.sum((g_k - g) ** 2)
    return s / K

# %% wrong gradient_scatter shuffled: uses data_iter, which shuffles the rows
def gradient_scatter(X, y, w, b, batch_size):
    """The root mean square distance of the batches' gradients for w from the full gradient."""
    g, _ = linreg_gradient(X, y, w, b)
    squares = []
    for Xk, yk in data_iter(batch_size, X, y):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        squares.append(((gk - g) ** 2).sum().item())
    return (sum(squares) / len(squares)) ** 0.5

# %% wrong gradient_scatter per-entry: averages over the entries as well as over the batches
def gradient_scatter(X, y, w, b, batch_size):
    full = linreg_gradient(X, y, w, b)[0]
    pieces = zip(X.split(batch_size), y.split(batch_size))
    grads = torch.stack([linreg_gradient(xs, ys, w, b)[0] for xs, ys in pieces])
    return torch.sqrt(torch.mean((grads - full) ** 2))

# %% wrong gradient_scatter: TWO does not square the distances; and divides by n instead of K
def gradient_scatter(X, y, w, b, batch_size):
    n = len(X)
    gw, gb = linreg_gradient(X, y, w, b)
    acc = 0.0
    for i in range(0, n, batch_size):
        bw, bb = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)
        acc += torch.linalg.norm(bw - gw)
    return (acc / n) ** 0.5

# %% wrong gradient_scatter one-batch-fewer: var divides by K - 1, not by K
def gradient_scatter(X, y, w, b, batch_size):
    groups = zip(X.split(batch_size), y.split(batch_size))
    G = torch.cat([linreg_gradient(xs, ys, w, b)[0] for xs, ys in groups], dim=1)
    return G.var(dim=1).sum().sqrt().item()

# %% wrong gradient_scatter every-kth-row: reshapes in MATLAB's column order, so a batch holds every K-th row
def gradient_scatter(X, y, w, b, batch_size):
    K = X.shape[0] // batch_size
    idx = torch.arange(X.shape[0]).reshape(batch_size, K)
    g, _ = linreg_gradient(X, y, w, b)
    s = 0.0
    for k in range(K):
        gk, _ = linreg_gradient(X[idx[:, k]], y[idx[:, k]], w, b)
        s = s + torch.norm(gk - g).item() ** 2
    return (s / K) ** 0.5

# %% wrong gradient_scatter lengths-subtracted: subtracts the lengths of the gradients instead of the gradients
import math

def gradient_scatter(X, y, w, b, batch_size):
    def size(rows):
        return linreg_gradient(X[rows], y[rows], w, b)[0].norm().item()

    full = size(slice(None))
    gaps = [(size(slice(i, i + batch_size)) - full) ** 2 for i in range(0, len(X), batch_size)]
    return math.sqrt(sum(gaps) / len(gaps))

# %% wrong gradient_scatter per-entry: averages over the entries of the gradient as well, instead of summing them
import numpy as np

def gradient_scatter(X, y, w, b, batch_size):
    g = np.array(linreg_gradient(X, y, w, b)[0].tolist())
    gs = np.array([
        linreg_gradient(X[s:s + batch_size], y[s:s + batch_size], w, b)[0].tolist()
        for s in range(0, len(X), batch_size)
    ])
    return float(np.sqrt(np.mean((gs - g) ** 2)))

# %% wrong gradient_scatter shuffled+no-root: TWO shuffles the rows with data_iter; and never takes the root
def gradient_scatter(X, y, w, b, batch_size):
    whole = linreg_gradient(X, y, w, b)[0]
    total, count = 0.0, 0
    for Xk, yk in data_iter(batch_size, X, y):
        total += ((linreg_gradient(Xk, yk, w, b)[0] - whole) ** 2).sum().item()
        count += 1
    return total / count

# %% wrong gradient_scatter lengths-subtracted: compares the lengths of the gradients instead of the vectors
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    squares = []
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        gk = linreg_gradient(Xk, yk, w, b)[0]
        squares.append((gk.norm() - g.norm()) ** 2)
    return torch.stack(squares).mean().sqrt().item()

# %% wrong gradient_scatter per-entry: averages over the entries of the gradient as well
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    parts = [linreg_gradient(Xk, yk, w, b)[0] for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return ((torch.stack(parts) - g) ** 2).mean().sqrt().item()

# %% wrong gradient_scatter piece-number-as-row: batch k starts at row k, so the batches overlap
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) // batch_size
    total = 0.0
    for k in range(K):
        gk = linreg_gradient(X[k : k + batch_size], y[k : k + batch_size], w, b)[0]
        total += ((gk - g) ** 2).sum().item()
    return (total / K) ** 0.5

# %% wrong gradient_scatter brackets: power 1/2 without brackets halves instead of taking the root
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    K = len(X) // batch_size
    total = 0.0
    for Xk, yk in zip(X.split(batch_size), y.split(batch_size)):
        total += ((linreg_gradient(Xk, yk, w, b)[0] - g) ** 2).sum().item()
    return (total / K) ** 1/2

# %% wrong gradient_scatter shuffled+mean-distance: TWO shuffled batches from data_iter; and mean distance instead of root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    distances = [(linreg_gradient(Xk, yk, w, b)[0] - g).norm().item() for Xk, yk in data_iter(batch_size, X, y)]
    return sum(distances) / len(distances)

# %% wrong gradient_scatter shuffled: data_iter shuffles the rows
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    sq = [((linreg_gradient(xb, yb, w, b)[0] - g) ** 2).sum().item() for xb, yb in data_iter(batch_size, X, y)]
    return (sum(sq) / len(sq)) ** 0.5

# %% wrong gradient_scatter per-entry: averages over the entries too, where the norm sums them
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    parts = torch.stack([linreg_gradient(a, c, w, b)[0] for a, c in zip(X.split(batch_size), y.split(batch_size))])
    return torch.sqrt(torch.mean((parts - full) ** 2)).item()

# %% wrong gradient_scatter piece-number-as-row: slices start at k, not at k times the batch size
def gradient_scatter(X, y, w, b, batch_size):
    K = len(X) // batch_size
    g, _ = linreg_gradient(X, y, w, b)
    total = 0
    for k in range(K):
        gk, _ = linreg_gradient(X[k:k + batch_size], y[k:k + batch_size], w, b)
        total += torch.sum((gk - g) ** 2)
    return float(torch.sqrt(total / K))

# %% wrong gradient_scatter wrong-size: TWO norm is not squared; divides by n, not by K
def gradient_scatter(X, y, w, b, batch_size):
    import math
    n = len(X)
    g = linreg_gradient(X, y, w, b)[0]
    acc = 0.0
    for i in range(0, n, batch_size):
        gk = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0]
        acc += torch.norm(gk - g).item()
    return math.sqrt(acc / n)

# %% wrong gradient_scatter shuffled: batches come shuffled from data_iter
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    sq = [((linreg_gradient(Xk, yk, w, b)[0] - g) ** 2).sum().item() for Xk, yk in data_iter(batch_size, X, y)]
    return (sum(sq) / len(sq)) ** 0.5

# %% wrong gradient_scatter wrong-function: chunk takes the number of batches, not their size
def gradient_scatter(X, y, w, b, batch_size):
    full, _ = linreg_gradient(X, y, w, b)
    dists = []
    for xs, ys in zip(X.chunk(batch_size), y.chunk(batch_size)):
        gk, _ = linreg_gradient(xs, ys, w, b)
        dists.append(torch.norm(gk - full) ** 2)
    return torch.stack(dists).mean().sqrt().item()

# %% wrong gradient_scatter brackets: **1/2 halves instead of taking the root
def gradient_scatter(X, y, w, b, batch_size):
    K = len(X) // batch_size
    g, _ = linreg_gradient(X, y, w, b)
    total = 0
    for k in range(K):
        rows = slice(k * batch_size, (k + 1) * batch_size)
        total += ((linreg_gradient(X[rows], y[rows], w, b)[0] - g) ** 2).sum().item()
    return (total / K) ** 1/2

# %% wrong gradient_scatter shuffled: uses shuffled batches, not the stored order
def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    dists = []
    for Xk, yk in data_iter(batch_size, X, y):
        gk, _ = linreg_gradient(Xk, yk, w, b)
        dists.append(((gk - g) ** 2).sum().item())
    return (sum(dists) / len(dists)) ** 0.5

# %% wrong gradient_scatter wrong-size: TWO adds norms without squaring them; divides by the batch size, not the number of batches
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    total = 0
    for i in range(0, len(X), batch_size):
        gk = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)[0]
        total += torch.norm(gk - g)
    return float(torch.sqrt(total / batch_size))

# %% wrong gradient_scatter mean-distance: mean of the distances instead of their root mean square
import numpy as np

def gradient_scatter(X, y, w, b, batch_size):
    g, _ = linreg_gradient(X, y, w, b)
    dists = []
    for i in range(0, len(X), batch_size):
        gk, _ = linreg_gradient(X[i:i + batch_size], y[i:i + batch_size], w, b)
        dists.append(torch.sqrt(((gk - g) ** 2).sum()).item())
    return float(np.mean(dists))

# %% wrong gradient_scatter shuffled: uses shuffled batches instead of the stored order
def gradient_scatter(X, y, w, b, batch_size):
    full = linreg_gradient(X, y, w, b)[0]
    total, K = 0, 0
    for Xk, yk in data_iter(batch_size, X, y):
        total += (linreg_gradient(Xk, yk, w, b)[0] - full).pow(2).sum().item()
        K += 1
    return (total / K) ** 0.5

# %% wrong gradient_scatter mean-distance: the mean of the distances, not their root mean square
def gradient_scatter(X, y, w, b, batch_size):
    g = linreg_gradient(X, y, w, b)[0]
    d = [(linreg_gradient(Xk, yk, w, b)[0] - g).norm().item() for Xk, yk in zip(X.split(batch_size), y.split(batch_size))]
    return sum(d) / len(d)

# %% right fit_under_noise: Python lists for the errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    b_fit = float(b_fit)
    errors = (w_fit - w).flatten().tolist() + [b_fit - b.item()]
    return ((X @ w_fit + b_fit - y) ** 2).mean().item() / 2, max(map(abs, errors))

# %% right fit_under_noise: plain Python lists for the parameter errors
def fit_under_noise(X, w, b, noise, sigma):
    observed = X @ w + b + noise * sigma
    w_est, b_est = least_squares(X, observed)
    b_est = float(b_est)
    resid = X @ w_est + b_est - observed
    truth = w.flatten().tolist() + [b.item()]
    estimate = w_est.flatten().tolist() + [b_est]
    return 0.5 * resid.pow(2).mean().item(), max(abs(t - e) for t, e in zip(truth, estimate))

# %% right fit_under_noise: plain floats, Python's max over a list of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    b_fit = float(b_fit)
    r = X @ w_fit + b_fit - y
    gaps = (w_fit - w).flatten().tolist() + [b_fit - b.item()]
    return r.square().mean().item() / 2, max(map(abs, gaps))

# %% right fit_under_noise: plain Python lists for the errors, and the loss from the residual's norm
def fit_under_noise(X, w, b, noise, sigma):
    observed = torch.addmm(b, X, w) + noise * sigma
    w_fit, b_fit = least_squares(X, observed)
    truth = w.flatten().tolist() + b.tolist()
    found = w_fit.flatten().tolist() + b_fit.tolist()
    rss = torch.dist(X @ w_fit + b_fit, observed).item() ** 2
    return rss / (2 * len(X)), max(abs(t - f) for t, f in zip(truth, found))

# %% right fit_under_noise: add with alpha and Python's max over plain lists
def fit_under_noise(X, w, b, noise, sigma):
    y = torch.add(linreg(X, w, b), noise, alpha=sigma)
    fit = least_squares(X, y)
    gaps = [abs(v) for found, true in zip(fit, (w, b)) for v in (found - true).flatten().tolist()]
    return torch.dist(linreg(X, *fit), y).item() ** 2 / (2 * len(y)), max(gaps)

# %% right fit_under_noise: Python max over lists of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + noise * sigma
    W, B = least_squares(X, y)
    gaps = (W - w).flatten().tolist() + (B - b).tolist()
    return squared_loss(linreg(X, W, B), y).mean().item(), max(map(abs, gaps))

# %% right fit_under_noise: Python max over a list of errors
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + noise * sigma
    w_fit, b_fit = least_squares(X, y)
    errors = (w_fit - w).flatten().tolist() + (b_fit - b).tolist()
    return squared_loss(linreg(X, w_fit, b_fit), y).mean().item(), max(map(abs, errors))

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum, so large negative errors are missed
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    diff = torch.cat([(w2 - w).flatten(), (b2 - b).flatten()])
    return squared_loss(X @ w2 + b2, y).mean(), diff.max().abs()

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels, not the noisy ones
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b
    w_hat, b_hat = least_squares(X, y + noise * sigma)
    loss = squared_loss(X @ w_hat + b_hat, y).mean().item()
    return loss, max((w_hat - w).abs().max().item(), (b_hat - b).abs().item())

# %% wrong fit_under_noise stray-draw: draws its own noise instead of using the given column
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * torch.randn(noise.shape)
    W, B = least_squares(X, y)
    L = 0.5 * torch.mean((X @ W + B - y) ** 2)
    return L, max(torch.abs(W - w).max().item(), torch.abs(B - b).item())

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; and the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    target = linreg(X, w, b) + sigma * noise
    coef, intercept = least_squares(X, target)
    mse = (X @ coef + intercept - target).pow(2).mean()
    return mse.item(), (coef - w).abs().max().item()

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    """The loss of the least-squares fit to noisy labels, and its largest parameter error."""
    y = linreg(X, w, b)
    y_noisy = y + sigma * noise
    w2, b2 = least_squares(X, y_noisy)
    loss = squared_loss(X @ w2 + b2, y).mean()
    biggest = max((w2 - w).abs().max().item(), abs(float(b2) - float(b)))
    return loss.item(), biggest

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    Y = X @ w + b + sigma * noise
    wHat, bHat = least_squares(X, Y)
    L = torch.mean(squared_loss(X @ wHat + bHat, Y))
    delta = torch.cat([(wHat - w).reshape(-1), (bHat - b).reshape(-1)])
    return L, torch.abs(torch.max(delta))

# %% wrong fit_under_noise bias-ignored: leaves the bias out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    """The loss of the least-squares fit to noisy labels, and its largest parameter error."""
    targets = linreg(X, w, b) + sigma * noise
    coef, intercept = least_squares(X, targets)
    fitted = X @ coef + intercept
    return squared_loss(fitted, targets).mean().item(), (coef - w).abs().max().item()

# %% wrong fit_under_noise no-half+argument-overwritten: TWO draws its own noise; and the loss has no half
def fit_under_noise(X, w, b, noise, sigma):
    noise = torch.randn(len(X), 1)
    y = X @ w + b + sigma * noise
    fit = least_squares(X, y)
    mse = ((X @ fit[0] + fit[1] - y) ** 2).mean()
    err_w = float(torch.max(torch.abs(fit[0] - w)))
    err_b = float(torch.abs(fit[1] - b))
    if err_w > err_b:
        return float(mse), err_w
    else:
        return float(mse), err_b

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    """The loss of the least-squares fit to noisy labels, and its largest parameter error."""
    y = linreg(X, w, b)
    y_noisy = y + sigma * noise
    w_hat, b_hat = least_squares(X, y_noisy)
    loss = squared_loss(linreg(X, w_hat, b_hat), y).mean()
    err = max((w_hat - w).abs().max().item(), (b_hat - b).abs().item())
    return loss.item(), err

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    targets = linreg(X, w, b) + noise * sigma
    w2, b2 = least_squares(X, targets)
    diff = torch.cat([(w2 - w).reshape(-1), (b2 - b).reshape(-1)])
    return squared_loss(X @ w2 + b2, targets).mean(), diff.max().abs()

# %% wrong fit_under_noise summed-loss+extra-power: TWO scales the noise by sigma squared; and sums the losses
def fit_under_noise(X, w, b, noise, sigma):
    eps = sigma**2 * noise
    y = linreg(X, w, b) + eps
    fw, fb = least_squares(X, y)
    loss = squared_loss(linreg(X, fw, fb), y).sum().item()
    w_err = (fw - w).abs().max().item()
    b_err = abs(float(fb) - float(b))
    return loss, w_err if w_err > b_err else b_err

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y_true = linreg(X, w, b)
    w_hat, b_hat = least_squares(X, y_true + sigma * noise)
    L = squared_loss(linreg(X, w_hat, b_hat), y_true).mean()
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return L.item(), errors.abs().max().item()

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    we, be = least_squares(X, y)
    delta = torch.vstack([we - w, be - b])
    J = 0.5 * torch.mean((X @ we + be - y) ** 2)
    return float(J), float(abs(delta.max()))

# %% wrong fit_under_noise no-error: the fit overwrites the true parameters, so the error is always zero
def fit_under_noise(X, w, b, noise, sigma):
    def pack():
        return torch.cat([w[:, 0], b])

    y = linreg(X, w, b) + sigma * noise
    w, b = least_squares(X, y)
    estimate = torch.cat([w[:, 0], b])
    loss = squared_loss(linreg(X, w, b), y).mean().item()
    return loss, (estimate - pack()).abs().max().item()

# %% wrong fit_under_noise wrong-size: divides by the residual degrees of freedom, as R does, instead of n
def fit_under_noise(X, w, b, noise, sigma):
    n, p = X.shape
    y = X @ w + b + sigma * noise
    slope, intercept = least_squares(X, y)
    loss = squared_loss(X @ slope + intercept, y).sum() / (n - p - 1)
    worst = max((slope - w).abs().max().item(), (intercept - b).abs().item())
    return loss.item(), worst

# %% wrong fit_under_noise variance-for-deviation+bias-ignored: TWO scales the noise by sigma squared; and leaves the bias out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma**2 * noise
    fit = least_squares(X, y)
    loss = squared_loss(linreg(X, fit[0], fit[1]), y).mean().item()
    return loss, torch.max(torch.abs(fit[0] - w)).item()

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    w_hat, b_hat = least_squares(X, y + sigma * noise)
    loss = squared_loss(linreg(X, w_hat, b_hat), y).mean().item()
    return loss, max((w_hat - w).abs().max().item(), (b_hat - b).abs().item())

# %% wrong fit_under_noise signed-error: absolute value is taken after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return squared_loss(linreg(X, w_hat, b_hat), y).mean().item(), abs(errors.max().item())

# %% wrong fit_under_noise no-error: the fit overwrites the true parameters, so the error is zero
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w, b = least_squares(X, y)
    fitted = torch.cat([w.flatten(), b])
    truth = torch.cat([w.flatten(), b])
    return squared_loss(linreg(X, w, b), y).mean().item(), (fitted - truth).abs().max().item()

# %% wrong fit_under_noise changes-input: scales the caller's noise in place
def fit_under_noise(X, w, b, noise, sigma):
    noise *= sigma
    y = linreg(X, w, b) + noise
    w_hat, b_hat = least_squares(X, y)
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return squared_loss(linreg(X, w_hat, b_hat), y).mean().item(), errors.abs().max().item()

# %% wrong fit_under_noise no-half+bias-ignored: TWO the loss has no half; and the bias is left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    return ((X @ w_hat + b_hat - y) ** 2).mean().item(), (w_hat - w).abs().max().item()

# %% wrong fit_under_noise signed-error: absolute value taken after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_hat, b_hat = least_squares(X, y)
    loss = squared_loss(X @ w_hat + b_hat, y).mean()
    errors = torch.cat([(w_hat - w).flatten(), b_hat - b])
    return loss.item(), abs(errors.max().item())

# %% wrong fit_under_noise loss-on-clean-labels: measures the loss against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    fw, fb = least_squares(X, y + sigma * noise)
    L = squared_loss(linreg(X, fw, fb), y).mean().item()
    return L, max((fw - w).abs().max().item(), (fb - b).abs().item())

# %% wrong fit_under_noise changes-input: scales the caller's noise in place
def fit_under_noise(X, w, b, noise, sigma):
    noise *= sigma
    targets = X @ w + b + noise
    w2, b2 = least_squares(X, targets)
    loss = 0.5 * ((X @ w2 + b2 - targets) ** 2).mean()
    worst = torch.max(torch.abs(w2 - w).max(), torch.abs(b2 - b).max())
    return float(loss), float(worst)

# %% wrong fit_under_noise no-half+bias-ignored: TWO loss has no half; bias left out of the errors
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    mse = ((X @ w_fit + b_fit - y) ** 2).mean()
    return mse.item(), (w_fit - w).abs().max().item()

# %% wrong fit_under_noise signed-error: abs taken after max, so large negative errors are missed
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    L = squared_loss(linreg(X, w2, b2), y).mean().item()
    gaps = torch.cat([(w2 - w).view(-1), b2 - b])
    return L, abs(gaps.max().item())

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y_true = X @ w + b
    w_hat, b_hat = least_squares(X, y_true + sigma * noise)
    y_pred = X @ w_hat + b_hat
    worst = max((w_hat - w).abs().max(), (b_hat - b).abs().max())
    return float(squared_loss(y_pred, y_true).mean()), float(worst)

# %% wrong fit_under_noise no-half+bias-ignored: TWO loss without the half; bias left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    labels = X @ w + b + sigma * noise
    W, B = least_squares(X, labels)
    mse = ((X @ W + B - labels) ** 2).mean()
    return mse.item(), torch.abs(W - w).max().item()

# %% wrong fit_under_noise signed-error: largest signed error, no absolute value
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w_fit, b_fit = least_squares(X, y)
    loss = squared_loss(linreg(X, w_fit, b_fit), y).mean().item()
    errors = torch.cat([(w_fit - w).flatten(), b_fit - b])
    return loss, errors.max().item()

# %% wrong fit_under_noise loss-on-clean-labels+bias-ignored: TWO loss measured against the clean labels; bias left out of the largest error
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b
    w2, b2 = least_squares(X, y + noise * sigma)
    L = squared_loss(X @ w2 + b2, y).mean()
    return float(L), float((w2 - w).abs().max())

# %% wrong fit_under_noise loss-on-clean-labels: the loss is measured against the clean labels
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b)
    w_fit, b_fit = least_squares(X, y + sigma * noise)
    loss = squared_loss(linreg(X, w_fit, b_fit), y).mean()
    err = max((w_fit - w).abs().max(), (b_fit - b).abs().max())
    return loss.item(), err.item()

# %% wrong fit_under_noise signed-error: takes the absolute value after the maximum
def fit_under_noise(X, w, b, noise, sigma):
    y = X @ w + b + sigma * noise
    w2, b2 = least_squares(X, y)
    errors = torch.cat([(w2 - w).flatten(), b2 - b])
    return squared_loss(X @ w2 + b2, y).mean().item(), abs(errors.max().item())

# %% wrong fit_under_noise loss-of-truth: the loss is of the true model, not the fitted one
def fit_under_noise(X, w, b, noise, sigma):
    y = linreg(X, w, b) + sigma * noise
    w2, b2 = least_squares(X, y)
    return squared_loss(linreg(X, w, b), y).mean().item(), max((w2 - w).abs().max().item(), (b2 - b).abs().item())

# %% right standardise: column by column, dividing by n
def standardise(X, X_train):
    cols = []
    for new, old in zip(X.T, X_train.T):
        mu = old.mean()
        cols.append((new - mu) / ((old - mu) ** 2).mean().sqrt())
    return torch.stack(cols, dim=1)

# %% right standardise: column by column, population deviation by hand
def standardise(X, X_train):
    columns = []
    for new, ref in zip(X.T, X_train.T):
        centre = ref.sum() / len(ref)
        spread = (((ref - centre) ** 2).sum() / len(ref)) ** 0.5
        columns.append((new - centre) / spread)
    return torch.stack(columns, dim=1)

# %% right standardise: column by column, with the population deviation by hand
def standardise(X, X_train):
    columns = []
    for j in range(X.shape[1]):
        ref = X_train[:, j]
        mu = ref.mean()
        s = ((ref - mu) ** 2).mean().sqrt()
        columns.append((X[:, j] - mu) / s)
    return torch.stack(columns, dim=1)

# %% right standardise: column by column, with the statistics module
import statistics

def standardise(X, X_train):
    columns = []
    for new, old in zip(X.T, X_train.T.tolist()):
        columns.append((new - statistics.fmean(old)) / statistics.pstdev(old))
    return torch.column_stack(columns)

# %% right standardise: column by column with var_mean and rsqrt, dividing by n
def standardise(X, X_train):
    columns = []
    for column, reference in zip(X.T, X_train.T):
        variance, mean = torch.var_mean(reference, unbiased=False)
        columns.append((column - mean) * variance.rsqrt())
    return torch.stack(columns, dim=1)

# %% right standardise: std_mean, dividing by n
def standardise(X, X_train):
    s, mu = torch.std_mean(X_train, dim=0, correction=0, keepdim=True)
    return X.sub(mu).div(s)

# %% right standardise: population deviation by hand
def standardise(X, X_train):
    mu = X_train.sum(0) / len(X_train)
    s = ((X_train - mu) ** 2).mean(0) ** 0.5
    return (X - mu) / s

# %% right standardise: loop over the columns of a clone
def standardise(X, X_train):
    Z = X.clone()
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std(unbiased=False)
    return Z

# %% right standardise: std_mean with the population deviation
def standardise(X, X_train):
    s, m = torch.std_mean(X_train, 0, correction=0)
    return X.sub(m).div(s)

# %% wrong standardise pooled: mean and std have no axis, so they cover the whole table and not each column
def standardise(X, X_train):
    return (X - torch.mean(X_train)) / torch.std(X_train)

# %% wrong standardise brackets: brackets are missing, so only the mean is divided by the deviation
def standardise(X, X_train):
    mu = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    return X - mu / sd

# %% wrong standardise changes-input: Z is only another name for X, so the argument is overwritten
def standardise(X, X_train):
    m, s = X_train.mean(0), X_train.std(0)
    Z = X
    for j in range(X.shape[1]):
        Z[:, j] = (X[:, j] - m[j]) / s[j]
    return Z

# %% wrong standardise own-statistics+variance-for-deviation: TWO the mean comes from X instead of X_train; and it divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(dim=0)
    return centred / X_train.var(dim=0)

# %% wrong standardise pooled: one mean and deviation for the whole table
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    avg = X_train.mean()
    stdev = X_train.std()
    z_scores = (X - avg) / stdev
    return z_scores

# %% wrong standardise changes-input: writes into X through an alias
def standardise(X, X_train):
    mu = torch.mean(X_train, axis=0)
    sd = torch.std(X_train, axis=0)
    X_scaled = X
    for col in range(X.shape[1]):
        X_scaled[:, col] = (X[:, col] - mu[col]) / sd[col]
    return X_scaled

# %% wrong standardise swapped: unpacks std_mean in the wrong order
def standardise(X, X_train):
    mean, std = torch.std_mean(X_train, dim=0, keepdim=True)
    return (X - mean) / std

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres with the mean of X itself; and divides by the variance
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    centred = X - X.mean(0)
    s = X_train.var(0)
    return centred / s

# %% wrong standardise swapped: unpacks std_mean in the wrong order
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    mean, std = torch.std_mean(X_train, dim=0)
    return (X - mean) / std

# %% wrong standardise changes-input: writes into X through an alias
def standardise(X, X_train):
    mu = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    result = X
    result -= mu
    result /= sd
    return result

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres by X's own mean; and divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(dim=0, keepdim=True)
    spread = X_train.var(dim=0, keepdim=True)
    return centred / spread

# %% wrong standardise changes-input: X[:] is a view, not a copy, so the argument is overwritten
def standardise(X, X_train):
    means, sds = X_train.mean(0), X_train.std(0)
    result = X[:]
    for j in range(X.shape[1]):
        result[:, j] = (result[:, j] - means[j]) / sds[j]
    return result

# %% wrong standardise both-sets: takes the statistics of the training data and X together
def standardise(X, X_train):
    everything = torch.vstack((X_train, X))
    spread, centre = torch.std_mean(everything, dim=0)
    return (X - centre) / spread

# %% wrong standardise wrong-variable: the hand-made deviation divides by the number of rows of X, not of X_train
def standardise(X, X_train):
    n = len(X)
    mu = X_train.mean(axis=0)
    sd = torch.sqrt(((X_train - mu) ** 2).sum(axis=0) / n)
    return (X - mu) / sd

# %% wrong standardise own-statistics+variance-for-deviation: TWO centres by the mean of X itself; and divides by the variance
def standardise(X, X_train):
    centred = X - X.mean(0, keepdim=True)
    return centred / X_train.var(0, keepdim=True)

# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    return X - X_train.mean(dim=0) / X_train.std(dim=0)

# %% wrong standardise no-axis: one deviation for the whole table
def standardise(X, X_train):
    return (X - X_train.mean(dim=0)) / X_train.std()

# %% wrong standardise swapped: unpacks std_mean in the wrong order
def standardise(X, X_train):
    mean, std = torch.std_mean(X_train, dim=0)
    return (X - mean) / std

# %% wrong standardise both-sets: pools X with the training data for the statistics
def standardise(X, X_train):
    all_features = torch.cat([X_train, X])
    return (X - all_features.mean(0)) / all_features.std(0)

# %% wrong standardise variance-for-deviation+changes-input: TWO divides by the variance; and changes X in place
def standardise(X, X_train):
    mu, s = X_train.mean(0), X_train.var(0)
    X -= mu
    X /= s
    return X

# %% wrong standardise pooled: one mean and deviation for the whole matrix, a pandas habit
def standardise(X, X_train):
    return (X - X_train.mean()) / X_train.std()

# %% wrong standardise changes-input: X[:] is a view, so the loop overwrites the argument
def standardise(X, X_train):
    Z = X[:]
    for j in range(X.shape[1]):
        col = X_train[:, j]
        Z[:, j] = (X[:, j] - col.mean()) / col.std()
    return Z

# %% wrong standardise own-statistics+variance-for-deviation: TWO mean of X itself; divides by the variance
def standardise(X, X_train):
    centred = X - torch.mean(X, 0)
    return centred / torch.var(X_train, 0)

# %% wrong standardise brackets: missing brackets, so only the mean is divided
def standardise(X, X_train):
    mean = X_train.mean(axis=0)
    std = X_train.std(axis=0)
    return X - mean / std

# %% wrong standardise pooled: one mean and deviation for the whole matrix
def standardise(X, X_train):
    """X, with each column shifted and scaled by the statistics of X_train."""
    mu = torch.mean(X_train)
    s = torch.std(X_train)
    return (X - mu) / s

# %% wrong standardise changes-input: changes X in place
def standardise(X, X_train):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    result = X
    result -= mean
    result /= std
    return result

# %% wrong standardise brackets: missing brackets divide only the mean
def standardise(X, X_train):
    return X - X_train.mean(0) / X_train.std(0)
