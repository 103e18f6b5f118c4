"""The checks of chapter 02: linear regression with torch's ready-made parts."""

from .checks import initialising, loading, loops, losses, network, outliers, steps
from .checks.predictions import PREDICTIONS

EXERCISES = [
    loading.load_array,
    network.linear_net,
    initialising.init_net,
    network.read_parameters,
    losses.mean_and_sum_loss,
    steps.read_gradients,
    steps.optimizer_step,
    loops.train_concise,
    losses.matching_lr,
    loops.repaired_regression,
    losses.huber_loss,
    outliers.outlier_damage,
    *PREDICTIONS,
]
