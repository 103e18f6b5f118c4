"""Answers whose verdicts and causes `make test-all` asserts. They are model-written and model-labelled."""

# %% right flatten_images: by way of NumPy, with astype
def flatten_images(images):
    arr = images.numpy().astype("float32")
    n, h, w = arr.shape
    return torch.from_numpy(arr.reshape(n, h * w) / 255)

# %% right flatten_images: stacks one picture at a time, then converts and divides
def flatten_images(images):
    pics = [img.reshape(-1) for img in images]
    table = torch.stack(pics).type(torch.FloatTensor)
    return torch.div(table, 255)

# %% right flatten_images: method chain with the byte range from iinfo
def flatten_images(images):
    top = torch.iinfo(torch.uint8).max
    return images.flatten(start_dim=1).to(torch.float32).div(top)

# %% right flatten_images: MATLAB habit, preallocate and fill one strip of columns per image row
def flatten_images(images):
    n, h, w = images.shape
    out = torch.zeros(n, h * w, dtype=torch.float32)
    for r in range(h):
        out[:, r * w:(r + 1) * w] = images[:, r, :]
    out /= 255
    return out

# %% right flatten_images: looks each byte up in a table of 256 values
def flatten_images(images):
    table = torch.arange(256, dtype=torch.float32) / 255
    return table[images.flatten(1).long()]

# %% right flatten_images: unpacks the shape, true division of the bytes
def flatten_images(images):
    n, h, w = images.shape
    return (images / 255).reshape(n, h * w).to(torch.float32)

# %% right flatten_images: method chain
def flatten_images(images):
    return images.flatten(start_dim=1).to(torch.float32).div(255)

# %% right flatten_images: a stack of rows
def flatten_images(images):
    return torch.stack([image.ravel() for image in images]).to(torch.float32).div(255)

# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel of the batch instead of 255
def flatten_images(images):
    x = torch.flatten(images, start_dim=1).to(torch.float32)
    return x / x.max()

# %% wrong flatten_images column-by-column: reads each image column by column, as MATLAB does
def flatten_images(images):
    N = images.size(0)
    A = images.permute(0, 2, 1).reshape(N, -1)
    return A.float() / 255

# %% wrong flatten_images fixed-size: the row length 784 is hard-coded, so other image sizes fail
def flatten_images(images):
    x_train = images.reshape(images.shape[0], 784)
    x_train = x_train.type(torch.float32)
    x_train /= 255.0
    return x_train

# %% wrong flatten_images divides-by-256+dtype: TWO divides by 256 instead of 255; and returns float64
def flatten_images(images):
    rows = [img.flatten().double() / 256 for img in images]
    return torch.stack(rows)

# %% wrong flatten_images scale-depends-on-data: min-max scales each picture by its own range instead of the fixed 255
def flatten_images(images):
    flat = images.flatten(start_dim=1).float()
    lo = flat.min(dim=1, keepdim=True).values
    hi = flat.max(dim=1, keepdim=True).values
    return (flat - lo) / (hi - lo + 1e-8)

# %% wrong flatten_images wrong-size: assumes square pictures, using the height twice
def flatten_images(images):
    N = images.size(0)
    side = images.size(1)
    out = images.reshape(N, side ** 2)
    out = out.to(torch.float32) / 255.
    return out

# %% wrong flatten_images dtype: goes through NumPy, whose division gives float64
def flatten_images(images):
    arr = images.numpy()
    arr = arr.reshape(arr.shape[0], -1) / 255.0
    return torch.from_numpy(arr)

# %% wrong flatten_images: TWO reads the picture column by column; and divides by 256
def flatten_images(images):
    [n, h, w] = images.shape
    A = torch.zeros(n, h * w)
    for j in range(w):
        A[:, j * h:(j + 1) * h] = images[:, :, j]
    return A / 2 ** 8

# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel present, not by 255
def flatten_images(images):
    """One row of float32 values between 0 and 1 for each image."""
    n, h, w = images.shape
    flat = images.reshape(n, h * w).float()
    flat = flat / flat.max()
    return flat

# %% wrong flatten_images fixed-size: 784 is hard-coded, so other image sizes fail
def flatten_images(images):
    return images.reshape(-1, 28 * 28).type(torch.float32) / 255.0

# %% wrong flatten_images integer-division: stores the scaled rows in a uint8 buffer, which truncates them to 0 or 1
def flatten_images(images):
    out = images.new_zeros(len(images), images.shape[1] * images.shape[2])
    for i, img in enumerate(images):
        out[i] = img.flatten() / 255
    return out.float()

# %% wrong flatten_images divides-by-256+dtype: TWO divides by 256; and returns float64
def flatten_images(images):
    """One row of float32 values between 0 and 1 for each image."""
    X = images.to(float)
    X = X.reshape(X.size(0), -1)
    return X / 256

# %% wrong flatten_images column-by-column: each image is read column by column, as in MATLAB
def flatten_images(images):
    rows = [torch.cat([img[:, c] for c in range(img.shape[1])]) for img in images]
    return torch.stack(rows).float() / 255

# %% wrong flatten_images scale-depends-on-data: min-max scaling of each image instead of a fixed factor
def flatten_images(images):
    M = images.flatten(1).float()
    lo = M.min(dim=1, keepdim=True).values
    hi = M.max(dim=1, keepdim=True).values
    return (M - lo) / (hi - lo)

# %% wrong flatten_images wrong-size: assumes that images are square
def flatten_images(images):
    side = images.shape[1]
    scaled = images.to(torch.float32) / 255
    return scaled.reshape(len(images), side**2)

# %% wrong flatten_images images-merged+divides-by-256: TWO divides by 256; and puts one image per column
def flatten_images(images):
    vectors = [img.flatten().float() / 256 for img in images]
    return torch.column_stack(vectors)

# %% wrong flatten_images scale-depends-on-data: min-max scaling by the batch's own range
def flatten_images(images):
    rows = images.flatten(1).float()
    return (rows - rows.min()) / (rows.max() - rows.min())

# %% wrong flatten_images shifted: a tutorial's normalisation, to between -1 and 1
def flatten_images(images):
    rows = images.reshape(len(images), -1).float() / 255
    return (rows - 0.5) / 0.5

# %% wrong flatten_images wrong-size: assumes square images
def flatten_images(images):
    side = images.shape[-1]
    return images.reshape(-1, side * side).float() / 255

# %% wrong flatten_images dtype: Python's float as the dtype gives float64
def flatten_images(images):
    return images.to(float).flatten(start_dim=1) / 255

# %% wrong flatten_images images-merged+divides-by-256: TWO divides by 256; and flattens the batch dimension too
def flatten_images(images):
    return torch.flatten(images).float() / 256

# %% wrong flatten_images scale-depends-on-data: divides by the largest pixel of the batch and not by 255
def flatten_images(images):
    flat = images.flatten(start_dim=1).to(torch.float32)
    return flat / flat.max()

# %% wrong flatten_images dtype: converts with Python's float as the dtype, which gives float64
def flatten_images(images):
    n, h, w = images.shape
    return images.reshape(n, h * w).to(float) / 255.0

# %% wrong flatten_images column-by-column: joins the columns end to end, so the image is read column by column
def flatten_images(images):
    pieces = []
    for j in range(images.shape[2]):
        pieces.append(images[:, :, j])
    return torch.cat(pieces, dim=1).float() / 255

# %% wrong flatten_images fixed-size+divides-by-256: TWO hard-codes 784 features; divides by 256
def flatten_images(images):
    x = images.view(-1, 28 * 28)
    x = x.type(torch.FloatTensor)
    return x / 256

# %% wrong flatten_images scale-depends-on-data: min-max scales by the batch's own range instead of the fixed 255
def flatten_images(images):
    flat = images.flatten(start_dim=1).float()
    lo, hi = flat.min(), flat.max()
    return (flat - lo) / (hi - lo)

# %% wrong flatten_images dtype: NumPy habit, the dtype float gives float64
def flatten_images(images):
    out = images.to(float) / 255.0
    return out.reshape(len(images), -1)

# %% wrong flatten_images fixed-size+divides-by-256: TWO hard-codes 784 features; divides by 256
def flatten_images(images):
    x = images.reshape(-1, 28 * 28).type(torch.float32)
    return x / 2**8

# %% wrong flatten_images scale-depends-on-data: scales by the largest pixel present
def flatten_images(images):
    X = images.reshape(images.shape[0], -1).float()
    return X / X.max()

# %% wrong flatten_images numpy-name: NumPy's astype on a tensor
def flatten_images(images):
    n, h, w = images.shape
    return images.reshape(n, h * w).astype("float32") / 255.0

# %% wrong flatten_images fixed-size+divides-by-256: TWO 784 hard-coded; divides by 256
def flatten_images(images):
    """One row of float32 values between 0 and 1 for each image."""
    return images.view(-1, 784).float() / 256

# %% wrong flatten_images fixed-size: the size is fixed at 784
def flatten_images(images):
    x = images.reshape(-1, 28 * 28)
    return x.float() / 255.0

# %% wrong flatten_images scale-depends-on-data: scales by the batch's own maximum
def flatten_images(images):
    n, h, w = images.shape
    flat = images.reshape(n, h * w).float()
    return flat / flat.max()

# %% wrong flatten_images numpy-name: NumPy's astype on a tensor
def flatten_images(images):
    return images.reshape(len(images), -1).astype("float32") / 255

# %% wrong flatten_images fixed-size+divides-by-256: TWO the width is fixed at 784; divides by 256
def flatten_images(images):
    return images.reshape(-1, 784).float() / 256

# %% right class_scores: einsum with the bias as a row
def class_scores(X, W, b):
    return torch.einsum("nd,dq->nq", X, W) + b[None, :]

# %% right class_scores: one regression per class, stacked as columns
def class_scores(X, W, b):
    per_class = []
    for j in range(W.shape[1]):
        per_class.append(torch.mv(X, W[:, j]) + b[j])
    return torch.stack(per_class, dim=1)

# %% right class_scores: einsum, with the bias made a row
def class_scores(X, W, b):
    products = torch.einsum("nd,dq->nq", X, W)
    return products + b[None, :]

# %% right class_scores: R habit, a design matrix with a leading column of ones
def class_scores(X, W, b):
    design = torch.cat([X.new_ones(len(X), 1), X], dim=1)
    beta = torch.vstack([b, W])
    return design.mm(beta)

# %% right class_scores: einsum, with the bias as an extra row of W
def class_scores(X, W, b):
    padded = torch.cat([X, X.new_ones(len(X), 1)], 1)
    return torch.einsum("nd,dq->nq", padded, torch.vstack([W, b]))

# %% right class_scores: addmm
def class_scores(X, W, b):
    return torch.addmm(b, X, W)

# %% wrong class_scores probabilities-for-scores: applies softmax, so returns probabilities instead of raw scores
def class_scores(X, W, b):
    dense = torch.matmul(X, W) + b
    return F.softmax(dense, dim=-1)

# %% wrong class_scores dot-on-matrix: uses torch.dot, which takes only vectors, for the matrix product
def class_scores(X, W, b):
    return X.dot(W) + b

# %% wrong class_scores broadcast: makes the bias a column, so it goes along the examples instead of the classes
def class_scores(X, W, b):
    O = torch.mm(X, W)
    O = O + b.reshape(-1, 1)
    return O

# %% wrong class_scores no-bias: TWO leaves out the bias; and detaches the result, so it is not differentiable
def class_scores(X, W, b):
    result = X @ W
    return result.detach()

# %% wrong class_scores probabilities-for-scores: returns log-probabilities, taking them for logits
def class_scores(X, W, b):
    o = torch.matmul(X, W) + b
    logits = o - o.logsumexp(dim=1, keepdim=True)
    return logits

# %% wrong class_scores broadcast: makes the bias a column, so it is added along the wrong axis
def class_scores(X, W, b):
    bias = b.reshape(-1, 1)
    return X.mm(W) + bias

# %% wrong class_scores cuts-gradient: rewraps the result in torch.tensor, which cuts the graph
def class_scores(X, W, b):
    result = X @ W + b
    return torch.tensor(result, requires_grad=True)

# %% wrong class_scores transpose-misplaced+probabilities-for-scores: TWO transposes W as if it were stored like nn.Linear's; and applies softmax
def class_scores(X, W, b):
    z = X @ W.t() + b
    a = torch.softmax(z, dim=-1)
    return a

# %% wrong class_scores probabilities-for-scores: returns softmax probabilities, as the book's net does
def class_scores(X, W, b):
    """The raw score of every class for every row of X."""
    O = torch.matmul(X.reshape((-1, W.shape[0])), W) + b
    O_exp = torch.exp(O)
    return O_exp / O_exp.sum(1, keepdim=True)

# %% wrong class_scores transpose-misplaced: transposes W as if it had nn.Linear's layout
def class_scores(X, W, b):
    return X.mm(W.t()) + b

# %% wrong class_scores cuts-gradient: rebuilds the result with torch.tensor, which cuts the graph
def class_scores(X, W, b):
    rows = []
    for x in X:
        rows.append((x @ W + b).tolist())
    return torch.tensor(rows)

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; and applies log_softmax to the scores
def class_scores(X, W, b):
    logits = X @ W
    return F.log_softmax(logits, dim=1)

# %% wrong class_scores probabilities-for-scores: returns log-probabilities, taking logit to mean log of softmax
def class_scores(X, W, b):
    o = X.mm(W) + b
    logits = o - torch.logsumexp(o, dim=1, keepdim=True)
    return logits

# %% wrong class_scores bias-per-feature: the bias is inside the sum over the features, so is added d times
def class_scores(X, W, b):
    columns = []
    for j in range(W.shape[1]):
        columns.append((X * W[:, j] + b[j]).sum(dim=1))
    return torch.stack(columns, dim=1)

# %% wrong class_scores cuts-gradient: rebuilding a tensor from Python numbers cuts the graph
def class_scores(X, W, b):
    table = [(x @ W + b).tolist() for x in X]
    return torch.tensor(table, dtype=X.dtype, requires_grad=True)

# %% wrong class_scores classes-in-rows: column convention, the result is (q, n)
def class_scores(X, W, b):
    return W.t() @ X.t() + b.unsqueeze(1)

# %% wrong class_scores parameter-unused: TWO leaves out the bias; and clips negative scores to zero
def class_scores(X, W, b):
    O = torch.einsum("nd,dq->nq", X, W)
    return O.clamp(min=0)

# %% wrong class_scores probabilities-for-scores: returns log-probabilities
def class_scores(X, W, b):
    return F.log_softmax(X @ W + b, dim=1)

# %% wrong class_scores extra-operation: puts a ReLU on the scores
def class_scores(X, W, b):
    return torch.relu(torch.matmul(X, W) + b)

# %% wrong class_scores cuts-gradient: wrapping in torch.tensor cuts the graph
def class_scores(X, W, b):
    scores = X @ W + b
    return torch.tensor(scores, dtype=X.dtype)

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; and applies softmax
def class_scores(X, W, b):
    return torch.softmax(X.reshape(-1, W.shape[0]) @ W, dim=1)

# %% wrong class_scores probabilities-for-scores: returns log-probabilities, believing that these are the logits
def class_scores(X, W, b):
    o = torch.mm(X, W) + b
    logits = o - torch.logsumexp(o, dim=1, keepdim=True)
    return logits

# %% wrong class_scores dot-on-matrix: uses torch.dot for a matrix product, as in NumPy
def class_scores(X, W, b):
    Z = torch.dot(X, W) + b
    return Z

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; applies softmax to the scores
def class_scores(X, W, b):
    return F.softmax(torch.matmul(X.reshape((-1, W.shape[0])), W), dim=1)

# %% wrong class_scores probabilities-for-scores: returns log-probabilities instead of raw scores
def class_scores(X, W, b):
    logits = torch.mm(X, W) + b
    return F.log_softmax(logits, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear stores it
def class_scores(X, W, b):
    return X.matmul(W.t()) + b

# %% wrong class_scores probabilities-for-scores+no-bias: TWO leaves out the bias; applies softmax as the book's net does
def class_scores(X, W, b):
    e = torch.exp(X.reshape((-1, W.shape[0])) @ W)
    return e / e.sum(1, keepdim=True)

# %% wrong class_scores probabilities-for-scores: returns probabilities, not raw scores
def class_scores(X, W, b):
    O = X @ W + b
    return F.softmax(O, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear would
def class_scores(X, W, b):
    return torch.mm(X, W.T) + b

# %% wrong class_scores probabilities-for-scores: returns probabilities instead of raw scores
def class_scores(X, W, b):
    return torch.softmax(torch.matmul(X.reshape((-1, W.shape[0])), W) + b, dim=1)

# %% wrong class_scores transpose-misplaced: transposes W as nn.Linear does
def class_scores(X, W, b):
    O = X @ W.T + b
    return O

# %% wrong class_scores probabilities-for-scores: returns probabilities and not raw scores
def class_scores(X, W, b):
    return torch.softmax(X @ W + b, dim=1)

# %% right first_loss: asks F.cross_entropy about one row of equal scores
def first_loss(num_classes):
    same = torch.ones(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% right first_loss: measures it on a row of equal scores
def first_loss(num_classes):
    same = torch.zeros(1, num_classes, dtype=torch.float64)
    any_label = torch.tensor([0])
    return F.cross_entropy(same, any_label).item()

# %% right first_loss: measures it on one row of equal scores
def first_loss(num_classes):
    same = torch.zeros(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% right first_loss: measures it on one example with equal scores
def first_loss(num_classes):
    same = torch.full((1, num_classes), 3.0, dtype=torch.float64)
    return F.cross_entropy(same, torch.tensor([0])).item()

# %% right first_loss: measures it on a row of equal scores
def first_loss(num_classes):
    scores = torch.full((num_classes,), 3.0, dtype=torch.float64)
    return (scores.logsumexp(0) - scores[0]).item()

# %% right first_loss: measures the loss of one row of zero scores
def first_loss(num_classes):
    no_opinion = torch.zeros(1, num_classes, dtype=torch.float64)
    return F.cross_entropy(no_opinion, torch.tensor([0])).item()

# %% wrong first_loss log-base: uses the base-10 logarithm, like a spreadsheet's LOG
def first_loss(num_classes):
    chance = 1 / num_classes
    return -math.log10(chance)

# %% wrong first_loss sign: the minus sign is missing
def first_loss(num_classes):
    return math.log(1.0 / num_classes)

# %% wrong first_loss log-base+fixed-size: TWO ignores num_classes and assumes ten classes; and uses the base-2 logarithm
def first_loss(num_classes):
    p = 0.1
    return -math.log2(p)

# %% wrong first_loss log-base: uses the calculator's base-10 logarithm
def first_loss(num_classes):
    chance = 1.0 / num_classes
    return -math.log10(chance)

# %% wrong first_loss probability-for-loss: gives the error rate of guessing instead of the cross-entropy
def first_loss(num_classes):
    wrong_classes = num_classes - 1
    return wrong_classes / num_classes

# %% wrong first_loss sign+log-base: TWO measures in bits; and forgets the minus sign
def first_loss(num_classes):
    prob = 1 / num_classes
    H = math.log(prob, 2)
    return H

# %% wrong first_loss log-base: logarithm to base 2
def first_loss(num_classes):
    p = 1 / num_classes
    return -math.log2(p)

# %% wrong first_loss every-class-counted: gives one term of the entropy, -p log p
def first_loss(num_classes):
    """The cross-entropy of a model with no opinion."""
    prob = 1.0 / num_classes
    loss = -prob * math.log(prob)
    return loss

# %% wrong first_loss not-a-tensor: passes a Python float to torch.log
def first_loss(num_classes):
    return -torch.log(1 / num_classes).item()

# %% wrong first_loss sign: TWO no minus sign; and ten classes are hard-coded
def first_loss(num_classes):
    # every class is equally likely
    return math.log(1 / 10)

# %% wrong first_loss every-class-counted: sums minus log p over all the classes, not only the true one
def first_loss(num_classes):
    probs = [1 / num_classes] * num_classes
    return sum(-math.log(p) for p in probs)

# %% wrong first_loss wrong-fill: takes no opinion to mean random scores
def first_loss(num_classes):
    scores = torch.rand(1000, num_classes)
    labels = torch.randint(num_classes, (1000,))
    return F.cross_entropy(scores, labels).item()

# %% wrong first_loss probability-for-loss: gives the error rate of guessing instead of the cross-entropy
def first_loss(num_classes):
    chance = 1 / num_classes
    return 1 - chance

# %% wrong first_loss sign+log-base: TWO logarithm to base 10; and no minus sign
def first_loss(num_classes):
    p_true = 1.0 / num_classes
    return math.log10(p_true)

# %% wrong first_loss log-base: logarithm to base 10
def first_loss(num_classes):
    return -math.log10(1 / num_classes)

# %% wrong first_loss probability-for-loss: the error rate of a random guess in place of the loss
def first_loss(num_classes):
    return 1 - 1 / num_classes

# %% wrong first_loss sign+log-base: TWO the minus sign is missing; and the logarithm is to base 2
def first_loss(num_classes):
    return math.log2(1 / num_classes)

# %% wrong first_loss log-base: uses the logarithm to base 10
def first_loss(num_classes):
    p = 1 / num_classes
    return -math.log10(p)

# %% wrong first_loss every-class-counted: weights the one term by its probability, giving -p log p
def first_loss(num_classes):
    prob = 1.0 / num_classes
    ce = -prob * math.log(prob)
    return ce

# %% wrong first_loss log-base: logarithm to base 10
def first_loss(num_classes):
    prob = 1 / num_classes
    return -math.log10(prob)

# %% wrong first_loss every-class-counted: weights the true class's term by its predicted probability
def first_loss(num_classes):
    p = 1.0 / num_classes
    return -p * math.log(p)

# %% wrong first_loss sign+log-base: TWO no minus sign; measures in bits
def first_loss(num_classes):
    # every class gets the same probability
    return math.log(1 / num_classes, 2)

# %% wrong first_loss not-a-tensor: torch.log on a Python number
def first_loss(num_classes):
    """The cross-entropy of a model with no opinion."""
    return -torch.log(1 / num_classes)

# %% wrong first_loss sign+log-base: TWO base 10; no minus sign
def first_loss(num_classes):
    return math.log10(1 / num_classes)

# %% right accuracy: a plain loop over Python lists
def accuracy(y_hat, y):
    hits = 0
    for row, label in zip(y_hat.tolist(), y.tolist()):
        if row.index(max(row)) == label:
            hits += 1
    return hits

# %% right accuracy: counts in a Python generator
def accuracy(y_hat, y):
    guesses = torch.max(y_hat, dim=1).indices.tolist()
    return sum(1 for guess, label in zip(guesses, y.tolist()) if guess == label)

# %% right accuracy: all the rows less the mistakes, by topk
def accuracy(y_hat, y):
    return len(y) - torch.count_nonzero(y_hat.topk(1, dim=1).indices[:, 0] - y)

# %% right accuracy: plain Python over lists
def accuracy(y_hat, y):
    return sum(row.index(max(row)) == label for row, label in zip(y_hat.tolist(), y.tolist()))

# %% right accuracy: counter in a Python loop
def accuracy(y_hat, y):
    right = 0
    for row, label in zip(y_hat, y):
        if int(torch.argmax(row)) == int(label):
            right += 1
    return right

# %% right accuracy: counts in a Python loop
def accuracy(y_hat, y):
    right = 0
    for row, label in zip(y_hat, y):
        if torch.argmax(row) == label:
            right = right + 1
    return right

# %% right accuracy: a Python sum over rows
def accuracy(y_hat, y):
    return sum(int(row.argmax()) == int(label) for row, label in zip(y_hat, y))

# %% wrong accuracy fraction: returns the share of right predictions instead of their count
def accuracy(y_hat, y):
    y_pred = torch.argmax(y_hat, axis=-1)
    return torch.eq(y_pred, y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest scores themselves, not their positions, with the labels
def accuracy(y_hat, y):
    pred, _ = torch.max(y_hat, 1)
    return int(sum(pred == y))

# %% wrong accuracy broadcast: the predictions stay a column, so the comparison broadcasts to n by n
def accuracy(y_hat, y):
    top = y_hat.topk(1, dim=1).indices
    return (top == y).sum().item()

# %% wrong accuracy wrong-axis+fraction: TWO takes argmax down the columns; and returns a share instead of a count
def accuracy(y_hat, y):
    idx = y_hat.argmax(0)
    return (idx == y).sum() / len(y)

# %% wrong accuracy half-as-threshold: counts rows whose label's entry is above 0.5, not the highest
def accuracy(y_hat, y):
    at_label = y_hat[range(len(y)), y]
    return int((at_label > 0.5).sum())

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    correct = pred.eq(y).sum().item()
    return correct

# %% wrong accuracy counts-all: takes the length of the mask instead of counting its True entries
def accuracy(y_hat, y):
    _, guessed = torch.max(y_hat, 1)
    matches = guessed == y
    return len(matches)

# %% wrong accuracy not-the-best-class: TWO compares the highest values instead of their positions; and returns a share instead of a count
def accuracy(y_hat, y):
    best = torch.max(y_hat, dim=1)[0]
    nCorrect = torch.sum(best == y)
    return nCorrect / y.shape[0]

# %% wrong accuracy fraction: returns the share, not the count
def accuracy(y_hat, y):
    """The number of rows whose highest score is at the label's position."""
    cmp = y_hat.argmax(axis=1).type(y.dtype) == y
    return float(cmp.sum()) / len(y)

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to n by n
def accuracy(y_hat, y):
    pred = y_hat.argmax(dim=1, keepdim=True)
    return pred.eq(y).sum().item()

# %% wrong accuracy half-as-threshold: counts a row as right when the label's value exceeds 0.5
def accuracy(y_hat, y):
    correct = 0
    for i in range(len(y)):
        if y_hat[i, y[i]] > 0.5:
            correct += 1
    return correct

# %% wrong accuracy not-the-best-class: TWO compares the highest values, not their positions; and takes the mean, not the count
def accuracy(y_hat, y):
    predicted, _ = torch.max(y_hat, 1)
    return (predicted == y).float().mean().item()

# %% wrong accuracy extra-term: adds 1 to the predicted index, as if labels began at 1
def accuracy(y_hat, y):
    _, idx = torch.max(y_hat, 1)
    cls = idx + 1
    return torch.count_nonzero(cls == y).item()

# %% wrong accuracy broadcast: a column from topk is broadcast against the flat labels
def accuracy(y_hat, y):
    top = y_hat.topk(1, dim=1).indices
    return top.eq(y).sum().item()

# %% wrong accuracy sort-direction+fraction: TWO takes the lowest score after an ascending sort; and returns a share, not a count
def accuracy(y_hat, y):
    guess = y_hat.argsort(dim=1)[:, 0]
    return (guess == y).float().mean().item()

# %% wrong accuracy half-as-threshold: right means a probability above one half
def accuracy(y_hat, y):
    return (y_hat[range(len(y)), y] > 0.5).sum().item()

# %% wrong accuracy values-or-positions: takes the values of max and not its indices
def accuracy(y_hat, y):
    predicted, _ = torch.max(y_hat, 1)
    return (predicted == y).sum().item()

# %% wrong accuracy counts-all: len of the mask counts every row
def accuracy(y_hat, y):
    correct = y_hat.argmax(1) == y
    return len(correct)

# %% wrong accuracy: TWO argmin in place of argmax; and returns a percentage
def accuracy(y_hat, y):
    return 100 * (y_hat.argmin(1) == y).sum().item() / len(y)

# %% wrong accuracy half-as-threshold: counts a row as right only if the true class has more than 0.5
def accuracy(y_hat, y):
    of_truth = y_hat[range(len(y)), y]
    return int((of_truth > 0.5).sum())

# %% wrong accuracy wrong-start: the running maximum starts at 0, so rows of negative scores predict class 0
def accuracy(y_hat, y):
    correct = 0
    for i in range(len(y)):
        best, best_j = 0, 0
        for j in range(y_hat.shape[1]):
            if y_hat[i][j] > best:
                best, best_j = y_hat[i][j], j
        if best_j == y[i]:
            correct += 1
    return correct

# %% wrong accuracy not-the-best-class: TWO compares the highest scores and not their positions; returns a share and not a count
def accuracy(y_hat, y):
    predicted = torch.max(y_hat, 1)[0]
    return (predicted == y).float().mean().item()

# %% wrong accuracy half-as-threshold: counts a row only if the label's entry exceeds 0.5
def accuracy(y_hat, y):
    picked = y_hat[range(len(y)), y]
    return int((picked > 0.5).sum())

# %% wrong accuracy not-the-best-class: TWO compares the maximum's values instead of its indices; returns the share
def accuracy(y_hat, y):
    preds, _ = torch.max(y_hat, 1)
    return (preds == y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest scores, not their positions
def accuracy(y_hat, y):
    best = torch.max(y_hat, 1)[0]
    return int((best == y).sum())

# %% wrong accuracy no-axis+fraction: TWO argmax without an axis; divides by the number of rows
def accuracy(y_hat, y):
    """The number of rows whose highest score is at the label's position."""
    correct = torch.argmax(y_hat) == y
    return correct.sum().item() / len(y)

# %% wrong accuracy fraction: returns the share instead of the count
def accuracy(y_hat, y):
    preds = y_hat.argmax(axis=1)
    return (preds == y).float().mean().item()

# %% wrong accuracy values-or-positions: compares the highest scores and not their positions
def accuracy(y_hat, y):
    return (y_hat.max(dim=1)[0] == y).sum().item()

# %% wrong accuracy broadcast: keepdim makes the comparison broadcast to (n, n)
def accuracy(y_hat, y):
    return (y_hat.argmax(dim=1, keepdim=True) == y).sum().item()

# %% right evaluate_model: no_grad as a decorator, joins all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    outputs, labels = zip(*[(model(X), y) for X, y in batches])
    outputs, labels = torch.cat(outputs), torch.cat(labels)
    return F.cross_entropy(outputs, labels).item(), float(accuracy(outputs, labels)) / len(labels)

# %% right evaluate_model: decorator, gathers all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    outputs, targets = zip(*[(model(X), y) for X, y in batches])
    outputs, targets = torch.cat(outputs), torch.cat(targets)
    return F.cross_entropy(outputs, targets).item(), float(accuracy(outputs, targets)) / len(targets)

# %% right evaluate_model: decorator, joins all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    pairs = [(model(X), y) for X, y in batches]
    scores, labels = (torch.cat(part) for part in zip(*pairs))
    return F.cross_entropy(scores, labels).item(), float(accuracy(scores, labels)) / labels.numel()

# %% right evaluate_model: decorator, gathers all the scores and measures once
@torch.no_grad()
def evaluate_model(model, batches):
    outputs, labels = zip(*[(model(X), y) for X, y in batches])
    O, Y = torch.cat(outputs), torch.cat(labels)
    return F.cross_entropy(O, Y).item(), float(accuracy(O, Y)) / len(Y)

# %% right evaluate_model: decorator, joins all the scores and measures once
@torch.inference_mode()
def evaluate_model(model, batches):
    scores, labels = map(torch.cat, zip(*[(model(X), y) for X, y in batches]))
    return F.cross_entropy(scores, labels).item(), float(accuracy(scores, labels)) / len(labels)

# %% right evaluate_model: decorator, joins all the scores first
@torch.no_grad()
def evaluate_model(model, batches):
    outs, labels = zip(*[(model(X), y) for X, y in batches])
    outs, labels = torch.cat(outs), torch.cat(labels)
    return F.cross_entropy(outs, labels).item(), float(accuracy(outs, labels)) / len(labels)

# %% right evaluate_model: joins all the scores and measures once
def evaluate_model(model, batches):
    with torch.no_grad():
        pairs = [(model(X), y) for X, y in batches]
    scores = torch.cat([s for s, _ in pairs])
    ys = torch.cat([t for _, t in pairs])
    return F.cross_entropy(scores, ys).item(), float(accuracy(scores, ys)) / len(ys)

# %% right evaluate_model: joins all the scores and measures once
def evaluate_model(model, batches):
    with torch.no_grad():
        pairs = [(model(X), y) for X, y in batches]
    O = torch.cat([o for o, _ in pairs])
    Y = torch.cat([t for _, t in pairs])
    return F.cross_entropy(O, Y).item(), float(accuracy(O, Y)) / len(Y)

# %% right evaluate_model: joins all the scores, under inference_mode
def evaluate_model(model, batches):
    with torch.inference_mode():
        scores, labels = map(torch.cat, zip(*[(model(X), y) for X, y in batches]))
        return F.cross_entropy(scores, labels).item(), int(accuracy(scores, labels)) / len(labels)

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    test_loss, correct, total = 0.0, 0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            logits = model(inputs)
            test_loss += F.cross_entropy(logits, targets, reduction="sum").item()
            correct += int(accuracy(logits, targets))
            total += targets.size(0)
    return test_loss / total, correct / total

# %% wrong evaluate_model mean-of-means: averages the batches' mean losses without weighting them by size
def evaluate_model(model, batches):
    losses = []
    right = 0
    n = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            losses.append(F.cross_entropy(o, y).item())
            right = right + float(accuracy(o, y))
            n = n + len(y)
    return sum(losses) / len(losses), right / n

# %% wrong evaluate_model recording-left-off: switches autograd off and never switches it on again
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    L = A = N = 0.0
    for X, y in batches:
        S = model(X)
        L += F.cross_entropy(S, y).item() * len(y)
        A += float(accuracy(S, y))
        N += len(y)
    return L / N, A / N

# %% wrong evaluate_model percentage+graph-recorded: TWO autograd records while the model runs; and the accuracy is a percentage
def evaluate_model(model, batches):
    stats = {"loss": 0.0, "correct": 0, "seen": 0}
    for X, y in batches:
        out = model(X)
        stats["loss"] += F.cross_entropy(out, y, reduction="sum").item()
        stats["correct"] += (out.argmax(1) == y).sum().item()
        stats["seen"] += len(X)
    return stats["loss"] / stats["seen"], 100 * stats["correct"] / stats["seen"]

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    test_loss, correct, total = 0.0, 0, 0
    with torch.no_grad():
        for inputs, labels in batches:
            outputs = model(inputs)
            test_loss += F.cross_entropy(outputs, labels, reduction='sum').item()
            correct += (outputs.argmax(1) == labels).sum().item()
            total += labels.size(0)
    return test_loss / total, correct / total

# %% wrong evaluate_model batches-taken-as-equal: counts the examples as number of batches times the size of the first
def evaluate_model(model, batches):
    batches = list(batches)
    batch_size = len(batches[0][1])
    n = batch_size * len(batches)
    L = 0
    A = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            L = L + F.cross_entropy(o, y).item() * len(y)
            A = A + float(accuracy(o, y))
    return L / n, A / n

# %% wrong evaluate_model not-averaged: weights the count from accuracy by the batch size again
def evaluate_model(model, batches):
    records = []
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            records.append({"n": len(y), "loss": F.cross_entropy(s, y).item(), "acc": float(accuracy(s, y))})
    n = sum(r["n"] for r in records)
    return tuple(sum(r["n"] * r[key] for r in records) / n for key in ("loss", "acc"))

# %% wrong evaluate_model divided-twice+recording-left-off: TWO switches autograd off and never on again; and divides a sum of batch means by the number of examples
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    loss_sum = 0.
    right = 0.
    seen = 0
    for xb, yb in batches:
        preds = model(xb)
        loss_sum += F.cross_entropy(preds, yb).item()
        right += float(accuracy(preds, yb))
        seen += len(xb)
    return loss_sum / seen, right / seen

# %% wrong evaluate_model mean-of-means: averages the batches' mean losses without weighting them
def evaluate_model(model, batches):
    """(mean loss, accuracy between 0 and 1) over all the examples in the batches."""
    losses = []
    correct = 0
    total = 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            losses.append(F.cross_entropy(out, y).item())
            correct += int(accuracy(out, y))
            total += y.size(0)
    return sum(losses) / len(losses), correct / total

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    criterion = nn.CrossEntropyLoss(reduction="sum")
    test_loss, hits, seen = 0.0, 0.0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            logits = model(inputs)
            test_loss += criterion(logits, targets).item()
            hits += float(accuracy(logits, targets))
            seen += len(targets)
    return test_loss / seen, hits / seen

# %% wrong evaluate_model graph-recorded: detaches the output, but autograd records while the model runs
def evaluate_model(model, batches):
    metric = [0.0, 0.0, 0]
    for X, y in batches:
        y_hat = model(X).detach()
        metric[0] += F.cross_entropy(y_hat, y).item() * len(y)
        metric[1] += float(accuracy(y_hat, y))
        metric[2] += len(y)
    return metric[0] / metric[2], metric[1] / metric[2]

# %% wrong evaluate_model double-softmax+percentage: TWO softmax before cross_entropy; and returns the accuracy in percent
def evaluate_model(model, batches):
    L = A = N = 0
    for X, y in batches:
        with torch.no_grad():
            probs = model(X).softmax(dim=1)
        L += F.cross_entropy(probs, y, reduction="sum").item()
        A += float(accuracy(probs, y))
        N += X.shape[0]
    return L / N, 100 * A / N

# %% wrong evaluate_model batches-taken-as-equal: counts the examples as the number of batches times the first batch's size
def evaluate_model(model, batches):
    losses, hits, sizes = [], [], []
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            losses.append(F.cross_entropy(o, y, reduction="sum").item())
            hits.append(float(accuracy(o, y)))
            sizes.append(len(y))
    N = len(sizes) * sizes[0]
    return sum(losses) / N, sum(hits) / N

# %% wrong evaluate_model graph-recorded: detaches the output, but autograd records while the model runs
def evaluate_model(model, batches):
    totals = {"loss": 0.0, "right": 0.0, "n": 0}
    for X, y in batches:
        o = model(X).detach()
        totals["loss"] += F.cross_entropy(o, y).item() * len(y)
        totals["right"] += float(accuracy(o, y))
        totals["n"] += len(y)
    return totals["loss"] / totals["n"], totals["right"] / totals["n"]

# %% wrong evaluate_model extra-factor: weights the count of right answers by the batch size, as if it were a mean
def evaluate_model(model, batches):
    rows = []
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            rows.append((len(y), F.cross_entropy(o, y).item(), float(accuracy(o, y))))
    N = sum(r[0] for r in rows)
    return sum(r[0] * r[1] for r in rows) / N, sum(r[0] * r[2] for r in rows) / N

# %% wrong evaluate_model recording-left-off: switches autograd off globally and never back on
def evaluate_model(model, batches):
    torch.set_grad_enabled(False)
    L = A = N = 0
    for X, y in batches:
        o = model(X)
        L += F.cross_entropy(o, y, reduction="sum").item()
        A += float(accuracy(o, y))
        N += len(y)
    return L / N, A / N

# %% wrong evaluate_model double-softmax+percentage: TWO gives probabilities to the cross-entropy; and reports the accuracy in per cent
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            P = torch.softmax(model(X), dim=1)
            loss += F.cross_entropy(P, y, reduction="sum").item()
            right += float(accuracy(P, y))
            n += len(y)
    return loss / n, 100 * right / n

# %% wrong evaluate_model assumes-a-module: calls eval(), which a plain function lacks
def evaluate_model(model, batches):
    model.eval()
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y, reduction="sum").item()
            right += float(accuracy(out, y))
            n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model extra-factor: weights the count of right answers by the batch size again
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item() * len(y)
            right += float(accuracy(out, y)) * len(y)
            n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model graph-recorded: torch.no_grad() as a bare statement does nothing
def evaluate_model(model, batches):
    torch.no_grad()
    loss, right, n = 0.0, 0.0, 0
    for X, y in batches:
        out = model(X)
        loss += F.cross_entropy(out, y).item() * len(y)
        right += float(accuracy(out, y))
        n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model wrong-function: nll_loss on raw scores
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.nll_loss(out, y, reduction="sum").item()
            right += float(accuracy(out, y))
            n += len(y)
    return loss / n, right / n

# %% wrong evaluate_model divided-twice+percentage: TWO adds up mean losses and divides by the examples; and returns the accuracy in percent
def evaluate_model(model, batches):
    loss, right, n = 0.0, 0.0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            loss += F.cross_entropy(out, y).item()
            right += float(accuracy(out, y))
            n += len(y)
    return loss / n, 100 * right / n

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    test_loss, correct, total = 0.0, 0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            outputs = model(inputs)
            test_loss += F.cross_entropy(outputs, targets, reduction="sum").item()
            correct += (outputs.argmax(1) == targets).sum().item()
            total += targets.size(0)
    return test_loss / total, correct / total

# %% wrong evaluate_model extra-factor: multiplies the count from accuracy by the batch size, as if it were a share
def evaluate_model(model, batches):
    L = A = N = 0
    with torch.no_grad():
        for X, y in batches:
            o, n = model(X), len(y)
            L += n * F.cross_entropy(o, y).item()
            A += n * float(accuracy(o, y))
            N += n
    return L / N, A / N

# %% wrong evaluate_model graph-recorded: torch.no_grad() is called as a statement, so autograd still records
def evaluate_model(model, batches):
    torch.no_grad()
    losses, hits = [], []
    for X, y in batches:
        scores = model(X)
        losses.extend(F.cross_entropy(scores, y, reduction="none").tolist())
        hits.extend((scores.argmax(-1) == y).tolist())
    return sum(losses) / len(losses), sum(hits) / len(hits)

# %% wrong evaluate_model mean-of-means+percentage: TWO averages the batches' mean losses without weights; gives the accuracy in percent
def evaluate_model(model, batches):
    running_loss, correct, seen = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            running_loss += F.cross_entropy(out, y).item()
            correct += int(accuracy(out, y))
            seen += len(y)
    return running_loss / len(batches), 100 * correct / seen

# %% wrong evaluate_model assumes-a-module: calls model.eval(), which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    loss = hits = seen = 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            loss += F.cross_entropy(o, y, reduction="sum").item()
            hits += (o.argmax(1) == y).sum().item()
            seen += y.numel()
    return loss / seen, hits / seen

# %% wrong evaluate_model graph-recorded: torch.no_grad() called as a bare statement, so autograd records
def evaluate_model(model, batches):
    torch.no_grad()
    losses, right = [], 0
    for X, y in batches:
        s = model(X)
        losses += F.cross_entropy(s, y, reduction="none").tolist()
        right += float(accuracy(s, y))
    return sum(losses) / len(losses), right / len(losses)

# %% wrong evaluate_model divided-twice+percentage: TWO sums batch means but divides by the examples; accuracy in percent
def evaluate_model(model, batches):
    test_loss, correct, total = 0, 0, 0
    with torch.no_grad():
        for inputs, targets in batches:
            outputs = model(inputs)
            test_loss += F.cross_entropy(outputs, targets).item()
            correct += (outputs.argmax(1) == targets).sum().item()
            total += targets.size(0)
    return test_loss / total, 100.0 * correct / total

# %% wrong evaluate_model divided-twice: batch mean losses summed and divided by the number of examples
def evaluate_model(model, batches):
    total_loss, correct, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total_loss += F.cross_entropy(out, y).item()
            correct += float(accuracy(out, y))
            n += len(y)
    return total_loss / n, correct / n

# %% wrong evaluate_model assumes-a-module: calls eval on a model that may be a plain function
def evaluate_model(model, batches):
    """(mean loss, accuracy between 0 and 1) over all the examples in the batches."""
    model.eval()
    L = C = N = 0
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            L += F.cross_entropy(s, y, reduction="sum").item()
            C += (s.argmax(1) == y).sum().item()
            N += y.numel()
    return L / N, C / N

# %% wrong evaluate_model divided-twice: batch means are summed and divided by the number of examples
def evaluate_model(model, batches):
    total_loss, correct, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            out = model(X)
            total_loss += F.cross_entropy(out, y).item()
            correct += accuracy(out, y)
            n += y.numel()
    return total_loss / n, float(correct / n)

# %% wrong evaluate_model assumes-a-module: calls eval, which a plain function does not have
def evaluate_model(model, batches):
    model.eval()
    L = A = N = 0
    with torch.no_grad():
        for X, y in batches:
            s = model(X)
            L += F.cross_entropy(s, y, reduction="sum").item()
            A += float(accuracy(s, y))
            N += len(y)
    return L / N, A / N

# %% wrong evaluate_model divided-twice: adds up batch means and divides by the number of examples
def evaluate_model(model, batches):
    total, right, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(o, y).item()
            right += int(accuracy(o, y))
            n += len(y)
    return total / n, right / n

# %% wrong evaluate_model assumes-a-module: calls eval() on a model that may be a plain function
def evaluate_model(model, batches):
    model.eval()
    total, right, n = 0.0, 0, 0
    with torch.no_grad():
        for X, y in batches:
            o = model(X)
            total += F.cross_entropy(o, y, reduction="sum").item()
            right += int(accuracy(o, y))
            n += len(y)
    return total / n, right / n

# %% wrong evaluate_model mean-of-means+graph-recorded: TWO autograd records; averages the batch means without weights
def evaluate_model(model, batches):
    losses, shares = [], []
    for X, y in batches:
        o = model(X)
        losses.append(F.cross_entropy(o, y).item())
        shares.append(int(accuracy(o, y)) / len(y))
    return sum(losses) / len(losses), sum(shares) / len(shares)

# %% right scratch_epoch: autograd.grad like a gradient tape, with a list of all the losses
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        grads = torch.autograd.grad(each.mean(), [W, b])
        with torch.no_grad():
            for var, grad in zip([W, b], grads):
                var.sub_(lr * grad)
        history.extend(each.tolist())
    return sum(history) / len(history)

# %% right scratch_epoch: autograd.grad on the summed loss, with the rate divided by the batch size
def scratch_epoch(W, b, batches, lr):
    sums, sizes = [], []
    for X, y in batches:
        summed = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        dW, db = torch.autograd.grad(summed, [W, b])
        with torch.no_grad():
            W.add_(dW, alpha=-lr / len(y))
            b.add_(db, alpha=-lr / len(y))
        sums.append(summed.item())
        sizes.append(len(y))
    return sum(sums) / sum(sizes)

# %% right scratch_epoch: autograd.grad on per-example losses, with no .grad at all
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        dW, db = torch.autograd.grad(each.mean(), [W, b])
        with torch.no_grad():
            W.sub_(dW, alpha=lr)
            b.sub_(db, alpha=lr)
        seen.extend(each.tolist())
    return sum(seen) / len(seen)

# %% right scratch_epoch: functional gradients, and a list of all the examples' losses
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        each = F.cross_entropy(class_scores(X, W, b), y, reduction="none")
        slopes = torch.autograd.grad(each.mean(), [W, b])
        seen.extend(each.tolist())
        with torch.no_grad():
            for param, slope in zip([W, b], slopes):
                param.add_(slope, alpha=-lr)
    return math.fsum(seen) / len(seen)

# %% right scratch_epoch: autograd.grad of the summed loss, and add_ with alpha
def scratch_epoch(W, b, batches, lr):
    sums, sizes = [], []
    for X, y in batches:
        total = F.cross_entropy(torch.addmm(b, X, W), y, reduction="sum")
        slopes = torch.autograd.grad(total, [W, b])
        with torch.no_grad():
            for tensor, slope in zip([W, b], slopes):
                tensor.add_(slope, alpha=-lr / len(y))
        sums.append(total.item())
        sizes.append(len(y))
    return math.fsum(sums) / sum(sizes)

# %% right scratch_epoch: autograd.grad and sub_ with alpha
def scratch_epoch(W, b, batches, lr):
    record = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        dW, db = torch.autograd.grad(loss, [W, b])
        with torch.no_grad():
            W.sub_(dW, alpha=lr)
            b.sub_(db, alpha=lr)
        record.append((loss.item(), len(y)))
    return sum(m * n for m, n in record) / sum(n for _, n in record)

# %% right scratch_epoch: autograd.grad and sub_ with alpha
def scratch_epoch(W, b, batches, lr):
    record = []
    for X, y in batches:
        L = F.cross_entropy(class_scores(X, W, b), y)
        grads = torch.autograd.grad(L, [W, b])
        with torch.no_grad():
            for p, g in zip([W, b], grads):
                p.sub_(g, alpha=lr)
        record.append((L.item(), len(y)))
    return sum(m * n for m, n in record) / sum(n for _, n in record)

# %% right scratch_epoch: summed loss, with the division in the update
def scratch_epoch(W, b, batches, lr):
    seen, total = 0, 0.0
    for X, y in batches:
        W.grad = b.grad = None
        l = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p.sub_(lr / len(y) * p.grad)
        total += l.item()
        seen += len(y)
    return total / seen

# %% right scratch_epoch: summed loss, divided in the update
def scratch_epoch(W, b, batches, lr):
    seen, total = 0, 0.0
    for X, y in batches:
        W.grad = b.grad = None
        s = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        s.backward()
        with torch.no_grad():
            for p in (W, b):
                p.add_(-lr / len(y) * p.grad)
        seen += len(y)
        total += s.item()
    return total / seen

# %% right scratch_epoch: autograd.grad and a list of losses
def scratch_epoch(W, b, batches, lr):
    seen = []
    for X, y in batches:
        losses = F.cross_entropy(X @ W + b, y, reduction="none")
        seen.extend(losses.tolist())
        for p, g in zip((W, b), torch.autograd.grad(losses.mean(), (W, b))):
            with torch.no_grad():
                p.add_(-lr * g)
    return sum(seen) / len(seen)

# %% wrong scratch_epoch divided-twice: divides the step by the batch size although the loss is a mean already
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(y)
                param.grad.zero_()
        total += l.item() * len(y)
        count += len(y)
    return total / count

# %% wrong scratch_epoch gradients-pile-up: clears only the gradient of W, so that of b accumulates
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad = None
        loss_sum += loss.item() * X.shape[0]
        n += X.shape[0]
    return loss_sum / n

# %% wrong scratch_epoch rebinds: rebinds W and b to new tensors, so the caller's are never updated
def scratch_epoch(W, b, batches, lr):
    J, m = 0.0, 0
    for X, y in batches:
        cost = F.cross_entropy(X @ W + b, y)
        dW, db = torch.autograd.grad(cost, (W, b))
        W = (W - lr * dW).detach().requires_grad_()
        b = (b - lr * db).detach().requires_grad_()
        J += cost.item() * len(y)
        m += len(y)
    return J / m

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the gradients; and averages the batch losses without weighting by size
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        losses.append(loss.item())
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
    return sum(losses) / len(losses)

# %% wrong scratch_epoch divided-twice: reuses chapter 01's sgd, dividing a mean loss's gradient by the batch size again
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_()


def scratch_epoch(W, b, batches, lr):
    metric = [0.0, 0]
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        sgd([W, b], lr, X.shape[0])
        metric[0] += l.item() * y.numel()
        metric[1] += y.numel()
    return metric[0] / metric[1]

# %% wrong scratch_epoch rebinds: the loop variable is rebound, so W and b never change
def scratch_epoch(W, b, batches, lr):
    running = 0
    count = 0
    for images, labels in batches:
        loss = F.cross_entropy(images @ W + b, labels)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                g = p.grad.clone()
                p.grad.zero_()
                p = p - lr * g
        running += loss.item() * len(labels)
        count += len(labels)
    return running / count

# %% wrong scratch_epoch return-in-loop: the return is indented inside the loop, so only the first batch is used
def scratch_epoch(W, b, batches, lr):
    tot = 0.0
    n = 0
    for (X, y) in batches:
        W.grad = None
        b.grad = None
        ce = F.cross_entropy(class_scores(X, W, b), y)
        ce.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        tot += ce.item() * X.shape[0]
        n += X.shape[0]
        return tot / n

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the bias's gradient; and averages the batch means without their sizes
def scratch_epoch(W, b, batches, lr):
    history = []
    for batch in batches:
        cost = F.cross_entropy(class_scores(batch[0], W, b), batch[1])
        history.append(cost.item())
        cost.backward()
        with torch.no_grad():
            W.sub_(lr * W.grad)
            b.sub_(lr * b.grad)
        W.grad.zero_()
    return sum(history) / len(history)

# %% wrong scratch_epoch divided-twice: divides the gradient of a mean loss by the batch size again
def sgd(params, lr, batch_size):
    with torch.no_grad():
        for param in params:
            param -= lr * param.grad / batch_size
            param.grad.zero_()


def scratch_epoch(W, b, batches, lr):
    """Train W and b in place for one epoch, and return the mean loss per example."""
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        sgd([W, b], lr, len(y))
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch gradients-pile-up: clears the gradient of W but never that of b
def scratch_epoch(W, b, batches, lr):
    running = 0
    count = 0
    for images, labels in batches:
        loss = F.cross_entropy(images @ W + b, labels)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        running += loss.item() * labels.shape[0]
        count += labels.shape[0]
    return running / count

# %% wrong scratch_epoch rebinds: rebinds W and b, so the caller's tensors never change
def scratch_epoch(W, b, batches, lr):
    loss_sum, examples = 0.0, 0
    for X, y in batches:
        scores = class_scores(X, W, b)
        loss = F.cross_entropy(scores, y)
        loss.backward()
        W = (W - lr * W.grad).detach().requires_grad_()
        b = (b - lr * b.grad).detach().requires_grad_()
        loss_sum += len(X) * loss.item()
        examples += len(X)
    return loss_sum / examples

# %% wrong scratch_epoch summed-loss: TWO steps on the summed loss; and divides the total by the number of batches
def scratch_epoch(W, b, batches, lr):
    epoch_loss = 0.0
    for X, y in batches:
        W.grad = b.grad = None
        loss = F.cross_entropy(class_scores(X, W, b), y, reduction="sum")
        epoch_loss += loss.item()
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
    return epoch_loss / len(batches)

# %% wrong scratch_epoch rebinds: rebinds W and b, so the caller's tensors never change
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        J = F.cross_entropy(X @ W + b, y)
        dW, db = torch.autograd.grad(J, (W, b))
        W = (W - lr * dW).detach().requires_grad_()
        b = (b - lr * db).detach().requires_grad_()
        total += J.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch summed-loss: steps on the summed loss
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        W.grad = b.grad = None
        J = F.cross_entropy(X @ W + b, y, reduction="sum")
        J.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        total, n = total + J.item(), n + len(y)
    return total / n

# %% wrong scratch_epoch measured-afterwards: measures the loss in a pass after the whole epoch
def scratch_epoch(W, b, batches, lr):
    def model(X):
        return class_scores(X, W, b)

    for X, y in batches:
        W.grad = b.grad = None
        F.cross_entropy(model(X), y).backward()
        with torch.no_grad():
            W.sub_(lr * W.grad)
            b.sub_(lr * b.grad)
    return evaluate_model(model, batches)[0]

# %% wrong scratch_epoch one-after-the-other: recomputes the loss for b after W has already moved
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        total += F.cross_entropy(X @ W + b, y).item() * len(y)
        n += len(y)
        for theta in (W, b):
            (g,) = torch.autograd.grad(F.cross_entropy(X @ W + b, y), theta)
            with torch.no_grad():
                theta -= lr * g
    return total / n

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the gradient of b; and averages the batch means without weights
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        J = F.cross_entropy(class_scores(X, W, b), y)
        J.backward()
        history.append(J.item())
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
    return sum(history) / len(history)

# %% wrong scratch_epoch gradients-pile-up: clears the gradient of W only
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
        total += loss.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch rebinds: rebinds the loop variable, so nothing is updated
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        W.grad = b.grad = None
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p = p - lr * p.grad
        total += loss.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch belongs-in-loop: the update is outside the loop, one step for the whole epoch
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        total += loss.item() * len(y)
        n += len(y)
    with torch.no_grad():
        for p in (W, b):
            p -= lr * p.grad
            p.grad.zero_()
    return total / n

# %% wrong scratch_epoch return-in-loop: the return is inside the loop
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad
                p.grad.zero_()
        total += loss.item() * len(y)
        n += len(y)
        return total / n

# %% wrong scratch_epoch divided-twice+mean-of-means: TWO divides the step by the batch size again; and averages the batch means without weights
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(y)
                p.grad.zero_()
        losses.append(loss.item())
    return sum(losses) / len(losses)

# %% wrong scratch_epoch rebinds: rebinds the loop variable, so W and b never change
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in (W, b):
                step = lr * param.grad
                param.grad.zero_()
                param = param - step
        total += l.item() * len(y)
        count += len(y)
    return total / count

# %% wrong scratch_epoch gradients-pile-up: clears the gradient of W only, so that of b piles up
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_()
        loss_sum += loss.item() * X.shape[0]
        n += X.shape[0]
    return loss_sum / n

# %% wrong scratch_epoch summed-loss: steps on the summed loss without dividing by the batch size
def scratch_epoch(W, b, batches, lr):
    metric = [0.0, 0]
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y, reduction="none")
        l.sum().backward()
        with torch.no_grad():
            for p in [W, b]:
                p -= lr * p.grad
                p.grad = None
        metric[0] += l.sum().item()
        metric[1] += y.numel()
    return metric[0] / metric[1]

# %% wrong scratch_epoch divided-twice+last-batch-only: TWO divides the gradient of a mean by the batch size again; returns the last batch's loss only
def scratch_epoch(W, b, batches, lr):
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(X)
                p.grad.zero_()
    return loss.item()

# %% wrong scratch_epoch divided-twice: divides the mean loss's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(X @ W + b, y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / X.shape[0]
                param.grad.zero_()
        total += l.item() * X.shape[0]
        count += X.shape[0]
    return total / count

# %% wrong scratch_epoch gradients-pile-up: zero_ without brackets, so gradients accumulate
def scratch_epoch(W, b, batches, lr):
    s = n = 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        W.grad.zero_
        b.grad.zero_
        s += loss.item() * len(X)
        n += len(X)
    return s / n

# %% wrong scratch_epoch rebinds: rebinds the loop variable, so W and b never change
def scratch_epoch(W, b, batches, lr):
    running, seen = 0.0, 0
    for xb, yb in batches:
        W.grad = b.grad = None
        loss = F.cross_entropy(xb @ W + b, yb)
        loss.backward()
        with torch.no_grad():
            for p in (W, b):
                p = p - lr * p.grad
        running += len(yb) * loss.item()
        seen += len(yb)
    return running / seen

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO never clears the bias's gradient; plain average of the batch means
def scratch_epoch(W, b, batches, lr):
    history = []
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        history.append(loss.item())
        loss.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
            W.grad.zero_()
    return sum(history) / len(history)

# %% wrong scratch_epoch divided-twice: divides the mean's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0.0, 0
    for X, y in batches:
        loss = F.cross_entropy(class_scores(X, W, b), y)
        loss.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(X)
                param.grad.zero_()
        total += loss.item() * len(X)
        count += len(X)
    return total / count

# %% wrong scratch_epoch rebinds: rebinds W and b in place of updating them
def scratch_epoch(W, b, batches, lr):
    """Train W and b in place for one epoch, and return the mean loss per example."""
    s = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.requires_grad = True
        b.requires_grad = True
        s += loss.item() * len(y)
        n += len(y)
    return s / n

# %% wrong scratch_epoch gradients-pile-up+mean-of-means: TWO gradients never cleared; batch losses averaged without weights
def scratch_epoch(W, b, batches, lr):
    losses = []
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W -= lr * W.grad
            b -= lr * b.grad
        losses.append(l.item())
    return sum(losses) / len(losses)

# %% wrong scratch_epoch divided-twice: divides the gradient of a mean by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, count = 0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for param in [W, b]:
                param -= lr * param.grad / len(X)
                param.grad.zero_()
        total += l.item() * len(X)
        count += len(X)
    return total / count

# %% wrong scratch_epoch rebinds: rebinds W and b instead of updating in place
def scratch_epoch(W, b, batches, lr):
    loss_sum = 0
    n = 0
    for X, y in batches:
        loss = F.cross_entropy(X @ W + b, y)
        loss.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        W.grad.zero_()
        b.grad.zero_()
        loss_sum += loss.item() * len(y)
        n += len(y)
    return loss_sum / n

# %% wrong scratch_epoch divided-twice: divides the mean's gradient by the batch size again
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            for p in (W, b):
                p -= lr * p.grad / len(y)
                p.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch rebinds+gradients-pile-up: TWO rebinds W and b in place of updating them; gradients are never cleared
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        with torch.no_grad():
            W = W - lr * W.grad
            b = b - lr * b.grad
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% wrong scratch_epoch tracked-update: updates the leaves in place outside no_grad
def scratch_epoch(W, b, batches, lr):
    total, n = 0.0, 0
    for X, y in batches:
        l = F.cross_entropy(class_scores(X, W, b), y)
        l.backward()
        for p in (W, b):
            p -= lr * p.grad
            p.grad.zero_()
        total += l.item() * len(y)
        n += len(y)
    return total / n

# %% right train_classifier: its own Module subclass, zeroed with nn.init
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.dense = nn.Linear(d, q)
        nn.init.constant_(self.dense.weight, 0.0)
        nn.init.constant_(self.dense.bias, 0.0)

    def forward(self, x):
        return self.dense(x.flatten(1))


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for xb, yb in batches:
            F.cross_entropy(model(xb), yb).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% right train_classifier: its own Module subclass, gradients cleared after the step
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        for p in self.fc.parameters():
            nn.init.constant_(p, 0.0)

    def forward(self, x):
        return self.fc(torch.flatten(x, 1))


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt = torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for xb, yb in batches:
            F.cross_entropy(model(xb), yb).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% right train_classifier: its own Module subclass, and the functional loss
class SoftmaxRegression(nn.Module):
    def __init__(self, d, q):
        super().__init__()
        self.fc = nn.Linear(d, q)
        for p in self.fc.parameters():
            nn.init.constant_(p, 0.0)

    def forward(self, pictures):
        return self.fc(torch.flatten(pictures, 1))


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = SoftmaxRegression(num_inputs, num_classes)
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            F.cross_entropy(model(X), y).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% right train_classifier: named layers, zeros loaded as a state dict, and a closure
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential()
    net.add_module("flat", nn.Flatten())
    net.add_module("dense", nn.Linear(num_inputs, num_classes))
    net.load_state_dict({key: torch.zeros_like(value) for key, value in net.state_dict().items()})
    criterion = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            def closure():
                opt.zero_grad()
                cost = criterion(net(X), y)
                cost.backward()
                return cost

            opt.step(closure)
    return net

# %% right train_classifier: builds the network by add_module, and steps with a closure
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential()
    net.add_module("rows", nn.Flatten())
    net.add_module("scores", nn.Linear(num_inputs, num_classes))
    net.load_state_dict({name: torch.zeros_like(value) for name, value in net.state_dict().items()})
    optimiser = torch.optim.SGD(net.parameters(), lr)
    for X, y in (pair for _ in range(num_epochs) for pair in batches):

        def closure():
            net.zero_grad()
            loss = nn.CrossEntropyLoss()(net(X), y)
            loss.backward()
            return loss

        optimiser.step(closure)
    return net

# %% right train_classifier: a module class of its own, with the gradients cleared after the step
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class SoftmaxRegression(nn.Module):
        def __init__(self):
            super().__init__()
            self.flat = nn.Flatten()
            self.fc = nn.Linear(num_inputs, num_classes)
            for p in self.fc.parameters():
                nn.init.constant_(p, 0.0)

        def forward(self, x):
            return self.fc(self.flat(x))

    model = SoftmaxRegression()
    criterion = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for xb, yb in batches:
            criterion(model(xb), yb).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% right train_classifier: own Module subclass, clears gradients after the step
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    class SoftmaxRegression(nn.Module):
        def __init__(self):
            super().__init__()
            self.flat = nn.Flatten()
            self.fc = nn.Linear(num_inputs, num_classes)

        def forward(self, x):
            return self.fc(self.flat(x))

    model = SoftmaxRegression()
    for p in model.parameters():
        nn.init.constant_(p, 0.0)
    ce, opt = nn.CrossEntropyLoss(), torch.optim.SGD(model.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            ce(model(X), y).backward()
            opt.step()
            opt.zero_grad()
    return model

# %% wrong train_classifier double-softmax: the network ends in a softmax layer, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    for p in model.parameters():
        nn.init.zeros_(p)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(model(X), y).backward()
            optimizer.step()
    return model

# %% wrong train_classifier random-start: zeroes only the weight, so the bias starts at random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    layer.weight.data.fill_(0)
    net = nn.Sequential(nn.Flatten(), layer)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier epoch-missing: range(1, num_epochs) trains one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    mdl = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(mdl[1].weight)
    nn.init.zeros_(mdl[1].bias)
    opt = torch.optim.SGD(mdl.parameters(), lr=lr)
    for ep in range(1, num_epochs):
        for X, y in batches:
            opt.zero_grad()
            F.cross_entropy(mdl(X), y).backward()
            opt.step()
    return mdl

# %% wrong train_classifier random-start+optimiser-options: TWO keeps the random initial parameters; and uses momentum instead of plain SGD
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = criterion(net(inputs), labels)
            loss.backward()
            optimizer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take pictures
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            X = X.reshape(-1, num_inputs)
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier optimiser-options: adds momentum out of habit, so it is not plain SGD
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        model[1].weight.fill_(0)
        model[1].bias.fill_(0)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for i, (inputs, labels) in enumerate(batches):
            optimizer.zero_grad()
            loss = loss_fn(model(inputs), labels)
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier parameter-not-held: replaces the parameters after the optimiser was given the old ones
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    network = nn.Sequential(nn.Flatten(), layer)
    trainer = torch.optim.SGD(network.parameters(), lr=lr)
    loss = nn.CrossEntropyLoss()

    layer.weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    layer.bias = nn.Parameter(torch.zeros(num_classes))

    for e in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(network(X), y).backward()
            trainer.step()
    return network

# %% wrong train_classifier random-start+epoch-missing: TWO leaves the bias at its random start; and runs one epoch too few
def init_weights(m):
    if type(m) == nn.Linear:
        nn.init.zeros_(m.weight)


def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss(reduction='none')
    updater = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            updater.zero_grad()
            l.mean().backward()
            updater.step()
    return net

# %% wrong train_classifier random-start: only the weight starts at zero, the bias stays random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)

    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            l = loss(net(X), y)
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take pictures
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    """Build softmax regression from ready-made parts, train it from zero, and return it."""
    model = nn.Linear(num_inputs, num_classes)
    model.weight.data.fill_(0)
    model.bias.data.fill_(0)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr)
    for e in range(num_epochs):
        for images, labels in batches:
            images = images.reshape(-1, num_inputs)
            optimizer.zero_grad()
            criterion(model(images), labels).backward()
            optimizer.step()
    return model

# %% wrong train_classifier one-epoch: the return is inside the epoch loop
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    with torch.no_grad():
        layer.weight.zero_()
        layer.bias.zero_()
    net = nn.Sequential(nn.Flatten(), layer)
    sgd = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            cost = F.cross_entropy(net(X), y)
            sgd.zero_grad()
            cost.backward()
            sgd.step()
        return net

# %% wrong train_classifier optimiser-options+double-softmax: TWO a Softmax layer ends the network; and the optimiser has momentum
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(
        nn.Flatten(),
        nn.Linear(num_inputs, num_classes),
        nn.Softmax(dim=1),
    )
    nn.init.zeros_(net[1].weight)
    nn.init.zeros_(net[1].bias)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier epoch-missing: range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.constant_(p, 0)
    opt = torch.optim.SGD(net.parameters(), lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier parameter-not-held: replaces the parameters after making the optimiser, so nothing is trained
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    layer = nn.Linear(num_inputs, num_classes)
    net = nn.Sequential(nn.Flatten(), layer)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    crit = nn.CrossEntropyLoss()
    layer.weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    layer.bias = nn.Parameter(torch.zeros(num_classes))
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            crit(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(model.weight)
    nn.init.zeros_(model.bias)
    flat, crit = nn.Flatten(), nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            crit(model(flat(X)), y).backward()
            opt.step()
    return model

# %% wrong train_classifier loops-swapped: the loops are swapped, all the epochs on one batch before the next
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        net[1].weight[:] = 0
        net[1].bias[:] = 0
    crit = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for X, y in batches:
        for it in range(num_epochs):
            opt.zero_grad()
            crit(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier random-start+scaled-again: TWO leaves the bias at its random start; and scales the scaled input by 255 again
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    crit = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            crit(net(X / 255), y).backward()
            opt.step()
    return net

# %% wrong train_classifier optimiser-options: momentum copied from a tutorial
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier scaled-again: scales inputs that are scaled already
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(flatten_images(X)), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier parameter-not-held: replaces the parameters after the optimiser was made
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    net[1].weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    net[1].bias = nn.Parameter(torch.zeros(num_classes))
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network does not
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    for p in net.parameters():
        nn.init.zeros_(p)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X.reshape(-1, num_inputs)), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier random-start+epoch-missing: TWO the bias keeps its random start; and one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            criterion(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(net.weight)
    nn.init.zeros_(net.bias)
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            loss_fn(net(X.reshape(-1, num_inputs)), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier random-start: defines init_weights but never applies it, so the start is random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)
            nn.init.zeros_(m.bias)

    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier optimiser-options: keeps momentum=0.9 from a tutorial
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    with torch.no_grad():
        model[1].weight.zero_()
        model[1].bias.zero_()
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
    for epoch in range(num_epochs):
        for inputs, labels in batches:
            optimizer.zero_grad()
            loss = criterion(model(inputs), labels)
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier extra-softmax+round-too-few: TWO ends with a softmax layer as in Keras; range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    sgd = torch.optim.SGD(model.parameters(), lr=lr)
    ce = nn.CrossEntropyLoss()
    for epoch in range(1, num_epochs):
        for X, y in batches:
            sgd.zero_grad()
            ce(model(X), y).backward()
            sgd.step()
    return model

# %% wrong train_classifier random-start: the init function zeroes only the weight, the bias stays random
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)

    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier parameter-not-held: new Parameters are assigned after the optimiser was built, so nothing trains
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    loss_fn = nn.CrossEntropyLoss()
    net[1].weight = nn.Parameter(torch.zeros(num_classes, num_inputs))
    net[1].bias = nn.Parameter(torch.zeros(num_classes))
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss_fn(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Linear(num_inputs, num_classes)
    model.weight.data.fill_(0)
    model.bias.data.fill_(0)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for e in range(num_epochs):
        for images, labels in batches:
            loss = criterion(model(images.reshape(-1, num_inputs)), labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return model

# %% wrong train_classifier extra-softmax+round-too-few: TWO Keras-style softmax output layer; range(1, num_epochs) runs one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    dense = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(dense.weight)
    nn.init.zeros_(dense.bias)
    model = nn.Sequential(nn.Flatten(), dense, nn.Softmax(dim=1))
    sgd = torch.optim.SGD(model.parameters(), lr=lr)
    cce = nn.CrossEntropyLoss()
    for epoch in range(1, num_epochs):
        for x, y in batches:
            sgd.zero_grad()
            cce(model(x), y).backward()
            sgd.step()
    return model

# %% wrong train_classifier double-softmax: softmax layer at the end, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    nn.init.zeros_(model[1].weight)
    nn.init.zeros_(model[1].bias)
    loss_fn = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            loss_fn(model(X), y).backward()
            opt.step()
    return model

# %% wrong train_classifier wrong-index: initialises layer 0, which is the Flatten
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.constant_(net[0].weight, 0)
    nn.init.constant_(net[0].bias, 0)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr)
    for _ in range(num_epochs):
        for X, y in batches:
            l = loss(net(X), y)
            trainer.zero_grad()
            l.backward()
            trainer.step()
    return net

# %% wrong train_classifier random-start+epoch-missing: TWO bias not started at zero; one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    fc = nn.Linear(num_inputs, num_classes)
    nn.init.zeros_(fc.weight)
    net = nn.Sequential(nn.Flatten(), fc)
    ce = nn.CrossEntropyLoss()
    optimizer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            optimizer.zero_grad()
            ce(net(X), y).backward()
            optimizer.step()
    return net

# %% wrong train_classifier random-start: the bias keeps its random start
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))

    def init_weights(m):
        if type(m) == nn.Linear:
            nn.init.zeros_(m.weight)

    net.apply(init_weights)
    loss = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(num_epochs):
        for X, y in batches:
            trainer.zero_grad()
            loss(net(X), y).backward()
            trainer.step()
    return net

# %% wrong train_classifier no-flatten: flattens in the loop, so the returned network cannot take images
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    model = nn.Linear(num_inputs, num_classes)
    for p in model.parameters():
        nn.init.constant_(p, 0)
    opt = torch.optim.SGD(model.parameters(), lr)
    ce = nn.CrossEntropyLoss()
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            ce(model(X.view(-1, num_inputs)), y).backward()
            opt.step()
    return model

# %% wrong train_classifier double-softmax: a softmax layer ends the network, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes), nn.Softmax(dim=1))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            opt.step()
    return net

# %% wrong train_classifier swapped: labels come before the scores in the loss, as in Keras
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    for p in net.parameters():
        nn.init.zeros_(p)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for _ in range(num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(y, net(X)).backward()
            opt.step()
    return net

# %% wrong train_classifier random-start+epoch-missing: TWO the bias does not start at zero; one epoch too few
def train_classifier(batches, num_inputs, num_classes, lr, num_epochs):
    net = nn.Sequential(nn.Flatten(), nn.Linear(num_inputs, num_classes))
    nn.init.zeros_(net[1].weight)
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for epoch in range(1, num_epochs):
        for X, y in batches:
            opt.zero_grad()
            nn.CrossEntropyLoss()(net(X), y).backward()
            opt.step()
    return net

# %% right repaired_classifier: reuses flatten_images and clears the gradients through the network
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        F.cross_entropy(net(flatten_images(pictures)), answers).backward()
        trainer.step()

# %% right repaired_classifier: log_softmax with NLLLoss, and the earlier flatten_images
def repaired_classifier(net, batches, lr):
    nll = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        log_p = net(flatten_images(pictures)).log_softmax(dim=1)
        nll(log_p, answers).backward()
        trainer.step()

# %% right repaired_classifier: reuses flatten_images, log_softmax with nll_loss
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        log_probs = net(flatten_images(pictures)).log_softmax(dim=1)
        F.nll_loss(log_probs, answers).backward()
        trainer.step()

# %% right repaired_classifier: log-softmax with the NLL loss, on a lazily prepared stream
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    stream = ((flatten_images(pictures), answers) for pictures, answers in batches)
    for rows, answers in stream:
        net.zero_grad()
        F.nll_loss(net(rows).log_softmax(dim=1), answers).backward()
        trainer.step()

# %% right repaired_classifier: log_softmax with NLLLoss
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        nn.NLLLoss()(net(flatten_images(pictures)).log_softmax(-1), answers).backward()
        trainer.step()

# %% right repaired_classifier: log_softmax with NLLLoss, reuses flatten_images
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        net.zero_grad()
        criterion(net(flatten_images(pictures)).log_softmax(dim=1), answers).backward()
        trainer.step()

# %% right repaired_classifier: log_softmax with the negative log-likelihood loss
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        output = net(flatten_images(pictures)).log_softmax(dim=1)
        trainer.zero_grad()
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not divided by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.flatten(1).to(torch.float32)
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad was deleted instead of moved, so the gradients accumulate
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        trainer.zero_grad()
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier softmax-before-loss: TWO softmax is still applied before the loss; and flatten_images' rows are divided by 255 again
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255.0
        output = torch.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()

# %% wrong repaired_classifier gradients-pile-up: moves zero_grad out of the loop, so the gradients pile up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-line: divides by 255 again after flatten_images
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        rows = rows / 255.0
        trainer.zero_grad()
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()
    return net

# %% wrong repaired_classifier not-scaled: standardises each batch instead of scaling by 255
def repaired_classifier(net, batches, lr):
    ce = nn.CrossEntropyLoss()
    opt = torch.optim.SGD(net.parameters(), lr=lr)
    for x, y in batches:
        x = x.flatten(1).float()
        x = (x - x.mean()) / x.std()
        opt.zero_grad()
        ce(net(x), y).backward()
        opt.step()

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO keeps the softmax before the loss; and shrinks the learning rate instead of scaling the pixels
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 255)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = F.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not scaled
def repaired_classifier(net, batches, lr):
    """One epoch of minibatch SGD on batches of raw uint8 images."""
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    net.train()  # fix 1
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)  # fix 2
        cost = criterion(output, answers)
        trainer.zero_grad()  # fix 3
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: zero_grad was moved out of the loop, so gradients pile up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: divides by 255 after flatten_images has scaled already
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255.0
        output = net(rows)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()
        trainer.zero_grad()
    return net

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO the softmax is still there; and each batch is standardised instead of divided by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        rows = pictures.flatten(1).float()
        rows = (rows - rows.mean()) / rows.std()
        output = F.softmax(net(rows), dim=-1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: makes up for the large pixels with a smaller rate instead of scaling
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr / 255**2)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: clears the gradients only once, before the loop
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    trainer.zero_grad()
    for pictures, answers in batches:
        cost = criterion(net(flatten_images(pictures)), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.flatten(1).float()
        rows = (rows - rows.mean()) / rows.std()
        trainer.zero_grad()
        criterion(net(rows), answers).backward()
        trainer.step()

# %% wrong repaired_classifier nll-without-logarithm: changes to the NLL loss, but gives it probabilities without the logarithm
def repaired_classifier(net, batches, lr):
    criterion = nn.NLLLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1) / 255
        output = net(rows).softmax(dim=1)
        trainer.zero_grad()
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier softmax-before-loss+not-called: TWO keeps the softmax, on the other axis; and names zero_grad without calling it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=0)
        criterion(output, answers).backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, by flatten_images and by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier softmax-before-loss: changes the softmax's dimension and does not remove it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=0)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch in place of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: TWO the pixels are still unscaled; and the loss is summed
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss(reduction="sum")
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        cost = criterion(net(rows), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier gradients-pile-up: deletes zero_grad and does not move it, so the gradients pile up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        cost = criterion(net(rows), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch in place of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        criterion(net(rows), answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO leaves the pixels unscaled; changes the softmax's dim and does not remove it
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows).softmax(dim=0)
        cost = criterion(output, answers.long())
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, flatten_images and then 255 again
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures)
        cost = criterion(net(rows / 255), answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: standardises each batch instead of dividing by 255
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        rows = (rows - rows.mean()) / rows.std()
        trainer.zero_grad()
        criterion(net(rows), answers).backward()
        trainer.step()
    return net

# %% wrong repaired_classifier not-scaled+softmax-before-loss: TWO pixels still unscaled; softmax kept before the loss
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    net.train()  # bug 1
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows).softmax(dim=-1)  # bug 2
        cost = criterion(output, answers)
        trainer.zero_grad()  # bug 3
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: pixels still not scaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)
        cost = criterion(output, answers)
        trainer.zero_grad()
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: scales twice, after flatten_images
def repaired_classifier(net, batches, lr):
    """One epoch of minibatch SGD on batches of raw uint8 images."""
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()
        cost = criterion(net(flatten_images(pictures) / 255), answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier double-softmax+gradients-pile-up: TWO softmax still before the loss; zero_grad deleted, not moved
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float() / 255
        output = net(rows).softmax(dim=1)
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled: the pixels are still not scaled
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        trainer.zero_grad()  # moved
        rows = pictures.reshape(len(pictures), -1).float()
        output = net(rows)  # no softmax
        cost = criterion(output, answers)
        cost.backward()
        trainer.step()

# %% wrong repaired_classifier extra-division: divides by 255 after flatten_images has scaled already
def repaired_classifier(net, batches, lr):
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = flatten_images(pictures) / 255
        trainer.zero_grad()
        F.cross_entropy(net(rows), answers).backward()
        trainer.step()

# %% wrong repaired_classifier not-scaled+not-cleared: TWO the pixels are still not scaled; zero_grad was deleted, so gradients add up
def repaired_classifier(net, batches, lr):
    criterion = nn.CrossEntropyLoss()
    trainer = torch.optim.SGD(net.parameters(), lr=lr)
    for pictures, answers in batches:
        rows = pictures.reshape(len(pictures), -1).float()
        criterion(net(rows), answers).backward()
        trainer.step()

# %% right confusion_matrix: one count per cell, like COUNTIFS
def confusion_matrix(predicted, y, num_classes):
    classes = range(num_classes)
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in classes] for i in classes])

# %% right confusion_matrix: a product of two one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    I = torch.eye(num_classes)
    return (I[y].T @ I[predicted]).long()

# %% right confusion_matrix: index_put_ with accumulate
def confusion_matrix(predicted, y, num_classes):
    table = torch.zeros((num_classes, num_classes), dtype=torch.long)
    ones = torch.ones(len(y), dtype=torch.long)
    return table.index_put_((y.long(), predicted.long()), ones, accumulate=True)

# %% right confusion_matrix: R's crossprod of two indicator matrices
def confusion_matrix(predicted, y, num_classes):
    levels = torch.arange(num_classes)
    truth = (y[:, None] == levels).double()
    said = (predicted[:, None] == levels).double()
    return (truth.T @ said).long()

# %% right confusion_matrix: a sparse tensor whose repeated entries add up
def confusion_matrix(predicted, y, num_classes):
    places = torch.stack([y, predicted]).long()
    ones = torch.ones(len(y), dtype=torch.int64)
    return torch.sparse_coo_tensor(places, ones, (num_classes, num_classes)).to_dense()

# %% right confusion_matrix: a product of two one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    truth = F.one_hot(y.long(), num_classes)
    said = F.one_hot(predicted.long(), num_classes)
    return truth.T @ said

# %% right confusion_matrix: product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    eye = torch.eye(num_classes)
    return (eye[y].T @ eye[predicted]).long()

# %% right confusion_matrix: bincount of pair numbers
def confusion_matrix(predicted, y, num_classes):
    q = num_classes
    return torch.bincount(y * q + predicted, minlength=q * q).view(q, q)

# %% right confusion_matrix: nested comprehensions
def confusion_matrix(predicted, y, num_classes):
    cs = range(num_classes)
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in cs] for i in cs])

# %% right confusion_matrix: a product of one-hot matrices
def confusion_matrix(predicted, y, num_classes):
    return F.one_hot(y, num_classes).T @ F.one_hot(predicted, num_classes)

# %% wrong confusion_matrix repeats-counted-once: += with index tensors counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.int64)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix transposed: transposed, with the predicted class in the rows as in R's caret
def confusion_matrix(predicted, y, num_classes):
    tab = torch.zeros(num_classes, num_classes)
    for k in range(len(y)):
        tab[predicted[k], y[k]] += 1
    return tab

# %% wrong confusion_matrix width-from-labels: bincount has no minlength, so the reshape fails when the last cell is empty
def confusion_matrix(predicted, y, num_classes):
    codes = y * num_classes + predicted
    return torch.bincount(codes).reshape(num_classes, num_classes)

# %% wrong confusion_matrix size-from-data+shares-for-counts: TWO takes the size from the data instead of num_classes; and divides each row by its sum instead of returning counts
def confusion_matrix(predicted, y, num_classes):
    size = int(max(y.max(), predicted.max())) + 1
    C = torch.zeros(size, size)
    for actual, guess in zip(y, predicted):
        C[actual][guess] += 1
    return C / C.sum(1, keepdim=True).clamp(min=1)

# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros((num_classes, num_classes), dtype=torch.long)
    cm[y, predicted] += 1
    return cm

# %% wrong confusion_matrix one-row-repeated: the rows of the nested list are all the same list
def confusion_matrix(predicted, y, num_classes):
    grid = [[0] * num_classes] * num_classes
    for k in range(len(y)):
        actual = int(y[k])
        guess = int(predicted[k])
        grid[actual][guess] += 1
    return torch.tensor(grid)

# %% wrong confusion_matrix size-from-data: a crosstab of only the classes that occur
def confusion_matrix(predicted, y, num_classes):
    levels = sorted(set(y.tolist()) | set(predicted.tolist()))
    tab = [[((y == i) & (predicted == j)).sum().item() for j in levels] for i in levels]
    return torch.tensor(tab)

# %% wrong confusion_matrix width-from-labels+transposed: TWO puts the predictions in the rows; and bincount has no minlength
def confusion_matrix(predicted, y, num_classes):
    cell = predicted * num_classes + y
    return torch.bincount(cell).view(num_classes, num_classes)

# %% wrong confusion_matrix repeats-counted-once: += with index tensors counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    """Entry (i, j) counts the examples of class i that were predicted as class j."""
    C = torch.zeros(num_classes, num_classes, dtype=torch.int64)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix transposed: rows are the predictions and columns the true classes
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros(num_classes, num_classes)
    for i, j in zip(predicted, y):
        cm[i][j] += 1
    return cm

# %% wrong confusion_matrix width-from-labels: bincount without minlength fails when the last cell is empty
def confusion_matrix(predicted, y, num_classes):
    cell = y * num_classes + predicted
    return torch.bincount(cell).view(num_classes, num_classes)

# %% wrong confusion_matrix size-from-data+shares-for-counts: TWO takes the size from the labels that occur; and turns each row into shares
def confusion_matrix(predicted, y, num_classes):
    classes = y.unique()
    matrix = torch.tensor([[((y == i) & (predicted == j)).sum().item() for j in classes] for i in classes])
    return matrix / matrix.sum(dim=1, keepdim=True)

# %% wrong confusion_matrix one-row-repeated: all rows of the nested list are the same list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for t, p in zip(y.tolist(), predicted.tolist()):
        table[t][p] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix size-from-data: like R's table, has only the classes that occur
def confusion_matrix(predicted, y, num_classes):
    levels = torch.cat([y, predicted]).unique()
    return torch.tensor([[int(((y == i) & (predicted == j)).sum()) for j in levels] for i in levels])

# %% wrong confusion_matrix extra-term: subtracts 1 from the indices, so class 0 wraps round to the end
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for k in range(len(y)):
        C[y[k] - 1, predicted[k] - 1] += 1
    return C

# %% wrong confusion_matrix only-mistakes: counts only the mistakes, the diagonal stays empty
def confusion_matrix(predicted, y, num_classes):
    confused = predicted != y
    codes = y[confused] * num_classes + predicted[confused]
    return codes.bincount(minlength=num_classes**2).view(num_classes, num_classes)

# %% wrong confusion_matrix transposed+repeats-counted-once: TWO rows are the predicted classes; and an indexed += counts repeated pairs once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes), dtype=torch.int64)
    C[predicted, y] += 1
    return C

# %% wrong confusion_matrix one-row-repeated: the rows are all one and the same list
def confusion_matrix(predicted, y, num_classes):
    counts = [[0] * num_classes] * num_classes
    for true, guess in zip(y.tolist(), predicted.tolist()):
        counts[true][guess] += 1
    return torch.tensor(counts)

# %% wrong confusion_matrix only-mistakes: counts only the mistakes
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for true, guess in zip(y, predicted):
        if true != guess:
            C[true, guess] += 1
    return C

# %% wrong confusion_matrix wrong-size: loops over the number of classes, not of examples
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    for i in range(num_classes):
        C[y[i], predicted[i]] += 1
    return C

# %% wrong confusion_matrix transposed+repeats-counted-once: TWO rows and columns swapped; and an indexed += counts repeated pairs once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes, dtype=torch.long)
    C[predicted, y] += 1
    return C

# %% wrong confusion_matrix wrong-operator: counts the matches of row and column with or in place of and
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for i in range(num_classes):
        for j in range(num_classes):
            C[i, j] = ((y == i) | (predicted == j)).sum()
    return C

# %% wrong confusion_matrix width-from-labels+transposed: TWO rows are the predicted classes; bincount has no minlength, so it fails when the last class is absent
def confusion_matrix(predicted, y, num_classes):
    code = predicted * num_classes + y
    return torch.bincount(code).reshape(num_classes, num_classes)

# %% wrong confusion_matrix one-row-repeated: list multiplication makes all rows the same list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for true, guess in zip(y.tolist(), predicted.tolist()):
        table[true][guess] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix width-from-labels+transposed: TWO rows are the predicted classes; bincount without minlength
def confusion_matrix(predicted, y, num_classes):
    codes = predicted * num_classes + y
    return torch.bincount(codes).view(num_classes, num_classes)

# %% wrong confusion_matrix one-row-repeated: all rows are the same Python list
def confusion_matrix(predicted, y, num_classes):
    table = [[0] * num_classes] * num_classes
    for i in range(len(y)):
        table[y[i]][predicted[i]] += 1
    return torch.tensor(table)

# %% wrong confusion_matrix transposed: rows are the predicted classes, not the true ones
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes))
    for i, j in zip(predicted, y):
        C[i, j] += 1
    return C.long()

# %% wrong confusion_matrix repeats-counted-once: indexed += counts repeated pairs once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros((num_classes, num_classes), dtype=torch.long)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix transposed: rows and columns are swapped
def confusion_matrix(predicted, y, num_classes):
    cm = torch.zeros(num_classes, num_classes)
    for i, j in zip(predicted, y):
        cm[i, j] += 1
    return cm

# %% wrong confusion_matrix repeats-counted-once: indexed += counts a repeated pair only once
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    C[y, predicted] += 1
    return C

# %% wrong confusion_matrix one-row-repeated: the rows of the list are one shared list
def confusion_matrix(predicted, y, num_classes):
    C = [[0] * num_classes] * num_classes
    for t, p in zip(y, predicted):
        C[t][p] += 1
    return torch.tensor(C)

# %% wrong confusion_matrix operator-reversed+transposed: TWO rows and columns are swapped; =+ assigns in place of adding
def confusion_matrix(predicted, y, num_classes):
    C = torch.zeros(num_classes, num_classes)
    for p, t in zip(predicted, y):
        C[p, t] =+ 1
    return C

# %% right worst_mistakes: a Python list sorted with a key
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none").tolist()
    missed = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    missed.sort(key=lambda i: -loss[i])
    return missed[:k]

# %% right worst_mistakes: sorts everything by loss, then filters and slices a list
def worst_mistakes(scores, y, k):
    losses = F.cross_entropy(scores, y, reduction="none").tolist()
    said = scores.argmax(1).tolist()
    ranking = sorted(range(len(losses)), key=losses.__getitem__, reverse=True)
    return [i for i in ranking if said[i] != int(y[i])][:k]

# %% right worst_mistakes: sorts a Python list of the wrong rows by their loss
def worst_mistakes(scores, y, k):
    loss = (scores.logsumexp(1) - scores.gather(1, y[:, None])[:, 0]).tolist()
    wrong = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    wrong.sort(key=loss.__getitem__, reverse=True)
    return wrong[:k]

# %% right worst_mistakes: a dictionary from row to loss, sorted in plain Python
def worst_mistakes(scores, y, k):
    badness = {}
    for i, (row, label) in enumerate(zip(scores, y)):
        if row.argmax() != label:
            badness[i] = (row.logsumexp(0) - row[label]).item()
    return sorted(badness, key=badness.get, reverse=True)[:k]

# %% right worst_mistakes: heapq over a generator of rows
def worst_mistakes(scores, y, k):
    import heapq

    mistakes = (i for i in range(len(y)) if scores[i].argmax() != y[i])
    return heapq.nlargest(k, mistakes, key=lambda i: (scores[i].logsumexp(0) - scores[i, y[i]]).item())

# %% right worst_mistakes: Python's sorted with a key
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none").tolist()
    missed = [i for i in range(len(y)) if scores[i].argmax() != y[i]]
    return sorted(missed, key=lambda i: -loss[i])[:k]

# %% right worst_mistakes: sorts everything, then filters
def worst_mistakes(scores, y, k):
    nll = scores.logsumexp(1) - scores.gather(1, y[:, None])[:, 0]
    guess = scores.argmax(1)
    return [i for i in nll.argsort(descending=True).tolist() if guess[i] != y[i]][:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes instead of row numbers in scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(axis=1) != y
    losses = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return torch.argsort(-losses)[:k]

# %% wrong worst_mistakes fewer-than-k: topk raises an error when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(1) != y)[0]
    ce = F.cross_entropy(scores, y, reduction="none")
    return rows[ce[rows].topk(k).indices]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the predicted class instead of by the loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(dim=1).max(dim=1)
    order = conf.argsort(descending=True)
    return [int(i) for i in order if pred[i] != y[i]][:k]

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO does not leave out the rightly classified examples; and lists the worst last
def worst_mistakes(scores, y, k):
    L = F.cross_entropy(scores, y, reduction="none")
    _, idx = torch.sort(L)
    return idx[-k:]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong class instead of the loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(dim=1).max(dim=1)
    bad = torch.where(pred != y)[0]
    order = conf[bad].argsort(descending=True)
    return bad[order][:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not rows of scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(dim=1) != y
    ce = nn.CrossEntropyLoss(reduction="none")(scores, y)[mask]
    return torch.topk(ce, min(k, len(ce))).indices

# %% wrong worst_mistakes right-ones-fill-up: zeroes the right answers' losses, so they fill up the list when mistakes are few
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction='none')
    loss[scores.argmax(1) == y] = 0
    vals, idx = torch.sort(loss, descending=True)
    return idx[:k].tolist()

# %% wrong worst_mistakes ranks-by-raw-score: TWO takes minus the raw score as the loss; and sorts the mildest first
def worst_mistakes(scores, y, k):
    errors = []
    for i in range(len(y)):
        if torch.argmax(scores[i]) != y[i]:
            loss_i = -scores[i, y[i]].item()
            errors.append((loss_i, i))
    errors.sort()
    return [i for loss_i, i in errors[:k]]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not rows of scores
def worst_mistakes(scores, y, k):
    """The row numbers of at most k misclassified examples, by falling loss."""
    mask = scores.argmax(dim=1) != y
    losses = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the loss of right rows, so they fill up the result when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    ce = nn.CrossEntropyLoss(reduction="none")(scores, y)
    ce = ce * (scores.argmax(1) != y)
    _, idx = torch.topk(ce, min(k, len(ce)))
    return idx.tolist()

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence of the wrong guess, not by the loss
def worst_mistakes(scores, y, k):
    conf, pred = torch.softmax(scores, dim=1).max(dim=1)
    rows = torch.where(pred != y)[0]
    order = torch.argsort(-conf[rows])
    return rows[order][:k]

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO does not restrict to the misclassified rows; and sorts from the lowest loss up
def worst_mistakes(scores, y, k):
    per_example = F.cross_entropy(scores, y, reduction="none")
    values, indices = torch.sort(per_example)
    return indices[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong guess, not by the loss
def worst_mistakes(scores, y, k):
    sure, guess = scores.softmax(1).max(1)
    order = sure.argsort(descending=True)
    return order[(guess != y)[order]][:k]

# %% wrong worst_mistakes filtered-too-late: cuts to k before leaving out the right answers
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    top = (-loss).argsort()[:k].tolist()
    return [i for i in top if scores[i].argmax() != y[i]]

# %% wrong worst_mistakes wrong-ranking: the last k of an ascending sort, so the worst comes last
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    idx = torch.where(scores.argmax(1) != y)[0]
    return idx[loss[idx].argsort()][-k:]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the loss of the right answers, which fill up the list when mistakes are few
def worst_mistakes(scores, y, k):
    loss = F.cross_entropy(scores, y, reduction="none")
    loss = loss * (scores.argmax(1) != y)
    _, order = torch.sort(loss, descending=True)
    return order[0:k]

# %% wrong worst_mistakes positions-among-mistakes+ranks-by-raw-score: TWO returns positions among the mistakes; and ranks by the true class's raw score
def worst_mistakes(scores, y, k):
    bad = scores.argmax(1) != y
    true_score = scores[torch.arange(len(y)), y]
    return true_score[bad].argsort()[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong guess
def worst_mistakes(scores, y, k):
    confidence, guess = scores.softmax(1).max(1)
    rows = torch.where(guess != y)[0]
    return rows[confidence[rows].argsort(descending=True)][:k]

# %% wrong worst_mistakes filtered-too-late: takes the top k first and filters afterwards
def worst_mistakes(scores, y, k):
    top = F.cross_entropy(scores, y, reduction="none").argsort(descending=True)[:k]
    return top[scores[top].argmax(1) != y[top]]

# %% wrong worst_mistakes right-ones-fill-up: zeroes the right rows' losses, so they fill up a short list
def worst_mistakes(scores, y, k):
    losses = F.cross_entropy(scores, y, reduction="none") * (scores.argmax(1) != y)
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes ranks-by-raw-score: ranks by the true class's raw score
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(1) != y)[0]
    return rows[scores[rows, y[rows]].argsort()][:k]

# %% wrong worst_mistakes positions-among-mistakes+wrong-ranking: TWO returns places among the mistakes, not rows; and sorts by rising loss
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    losses = F.cross_entropy(scores[wrong], y[wrong], reduction="none")
    return losses.argsort()[:k]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes and not rows of scores
def worst_mistakes(scores, y, k):
    mask = scores.argmax(1) != y
    losses = F.cross_entropy(scores[mask], y[mask], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by the confidence in the wrong guess and not by the loss
def worst_mistakes(scores, y, k):
    conf, guess = scores.softmax(dim=1).max(dim=1)
    rows = torch.where(guess != y)[0]
    order = torch.argsort(conf[rows], descending=True)
    return rows[order][:k]

# %% wrong worst_mistakes filtered-too-late: takes the k highest losses first and filters afterwards, so it can return too few
def worst_mistakes(scores, y, k):
    ce = F.cross_entropy(scores, y, reduction="none")
    top = ce.topk(min(k, len(y))).indices
    return [int(i) for i in top if scores[i].argmax() != y[i]]

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO never leaves out the right answers; the last k of a rising sort put the worst last
def worst_mistakes(scores, y, k):
    nll = -F.log_softmax(scores, dim=1)[torch.arange(len(y)), y]
    return nll.argsort()[-k:]

# %% wrong worst_mistakes positions-among-mistakes: returns positions within the misclassified subset
def worst_mistakes(scores, y, k):
    bad = scores.argmax(1) != y
    losses = F.cross_entropy(scores[bad], y[bad], reduction="none")
    return losses.argsort(descending=True)[:k]

# %% wrong worst_mistakes ranks-by-confidence: ranks by confidence in the wrong class instead of by loss
def worst_mistakes(scores, y, k):
    conf, pred = scores.softmax(dim=1).max(dim=1)
    idx = torch.where(pred != y)[0]
    return idx[conf[idx].argsort(descending=True)][:k]

# %% wrong worst_mistakes right-ones-fill-up: masks right rows with zero, so they pad the result when mistakes are fewer than k
def worst_mistakes(scores, y, k):
    ce = F.cross_entropy(scores, y, reduction="none")
    ce = ce * (scores.argmax(-1) != y)
    return ce.topk(min(k, len(ce))).indices

# %% wrong worst_mistakes wrong-ranking+not-filtered: TWO never filters for misclassified rows; returns the worst last
def worst_mistakes(scores, y, k):
    per_example = nn.CrossEntropyLoss(reduction="none")(scores, y)
    return torch.argsort(per_example)[-k:].tolist()

# %% wrong worst_mistakes not-filtered+wrong-ranking: TWO does not keep only the misclassified; sorts by rising loss
def worst_mistakes(scores, y, k):
    """The row numbers of at most k misclassified examples, by falling loss."""
    losses = F.cross_entropy(scores, y, reduction="none")
    order = torch.argsort(losses)
    return order[:k].tolist()

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(dim=1) != y)[0]
    loss = F.cross_entropy(scores, y, reduction="none")
    return rows[loss[rows].topk(k).indices]

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(dim=1) != y)[0]
    loss = F.cross_entropy(scores, y, reduction="none")[rows]
    return rows[torch.topk(loss, k).indices]

# %% wrong worst_mistakes positions-among-mistakes: returns positions among the mistakes, not row numbers
def worst_mistakes(scores, y, k):
    wrong = scores.argmax(1) != y
    return F.cross_entropy(scores[wrong], y[wrong], reduction="none").argsort(descending=True)[:k]

# %% wrong worst_mistakes fewer-than-k: topk fails when there are fewer than k mistakes
def worst_mistakes(scores, y, k):
    rows = torch.where(scores.argmax(1) != y)[0]
    return rows[F.cross_entropy(scores, y, reduction="none")[rows].topk(k).indices]
