"""The mistakes that problems can name, each with the lesson (by topic) and slide (by title) that fix it."""

from enum import Enum

from knnlib.course.copies import originals

_DISTANCE = "distances", "“Nearest” needs a distance. Here are two"
_VOTE = "six_points", "Measure, sort, vote"
_TIES = "six_points", "Two kinds of tie, two rules"
_WEIGHTS = "weighting", "Give a neighbour at distance d the weight 1/d"
_SCALING = "scaling", "Standardise whenever units differ"
_MAP = "voronoi", "At k = 1, every point owns a cell"
_FIT = "voronoi", "Too small a k believes the noise: overfitting"
_HELD_OUT = "leave_one_out", "Leave one out, and let the others vote on it"
_HONEST = "leave_one_out", "The honest recipe"
_MEAN = "regression", "To predict a number, average the neighbours"
_ALARM = "intrusions", "50 of 1,000 connections are attacks"


class Mistake(Enum):
    """Homework folders store these names, so add to them but do not rename them."""

    NO_ROOT = "no square root, so you worked with the squared distances.", _DISTANCE
    MANHATTAN = "you added the gaps without squaring them. That is the Manhattan distance.", _DISTANCE
    NO_SQUARES = "you took the root of the summed gaps. Square each gap first.", _DISTANCE
    SIGNED_GAPS = "negative gaps cancelled positive ones. Drop each gap's sign before adding.", _DISTANCE
    FROM_ORIGIN = "you measured from zero. Subtract the query first.", _DISTANCE
    SORTED = "you sorted the distances. Keep the order of the table.", _VOTE
    FARTHEST = "you put the farthest first. Start with the nearest.", _VOTE
    UNSORTED = "you took the rows in the order of the table. Sort by distance first.", _VOTE
    LATER_ROW = "at equal distances you put the later row first. The earlier row comes first.", _TIES
    ALL_ROWS = "you used all the points. Only the k nearest count.", _VOTE
    TOO_FEW = "you used one neighbour too few. Exactly k count.", _VOTE
    TOO_MANY = "you used one neighbour too many. Exactly k count.", _VOTE
    WRONG_WINNER = "the totals are right, but the larger wins, and a tie goes to the nearest.", _TIES
    WEIGHT_D = "weights of d instead of 1/d, so the farthest neighbours count the most.", _WEIGHTS
    WEIGHT_SQUARED = "weights of 1/d². Divide by the distance, not by its square.", _WEIGHTS
    UNWEIGHTED = "every neighbour counted the same. Each one is worth 1/d, not 1.", _WEIGHTS
    N_MINUS_ONE = "the standard deviation divided by n - 1. Here it divides by n.", _SCALING
    VARIANCE = "you used the variance. The standard deviation is its square root.", _SCALING
    NOT_CENTRED = "you divided without subtracting the mean first.", _SCALING
    LEAKED = "rows that are to be predicted went into the means. Use the training rows only.", _SCALING
    UNSCALED = "you did not standardise, so the column with the largest numbers decided.", _SCALING
    K_REVERSED = "you took the map with islands for the largest k. Islands come from a small k.", _MAP
    WRONG_MAP = "you read the map for k = 1, on which every point lies in its own class's region.", _MAP
    FIT_REVERSED = "overfitting and underfitting are swapped. To overfit is to follow the noise.", _FIT
    SELF_VOTE = "each point voted on itself. Leave it out of its own neighbours.", _HELD_OUT
    ERROR_RATE = "you gave the share that is wrong. Accuracy is the share that is right.", _HELD_OUT
    ONE_SHORT = "you divided by n - 1. Each of the n points is predicted once.", _HELD_OUT
    TUNED_ON_TEST = "you chose k by its score on the test rows. Choose it on the training rows.", _HONEST
    TRAINING_SCORE = "you scored the final model on its training rows. Use the test rows.", _HONEST
    MEDIAN = "you took the middle value. The prediction is the neighbours' mean.", _MEAN
    DIVIDED_BY_K = "you divided the weighted sum by k. Divide it by the sum of the weights.", _MEAN
    SWAPPED = "recall and precision are swapped. Recall is a share of the real attacks.", _ALARM
    ACCURACY = "you gave the accuracy. Recall looks only at the real attacks.", _ALARM
    MORE_THAN = "you left out the rows exactly at the threshold. “At least” includes them.", _ALARM

    def __init__(self, message: str, remedy: tuple[str, str]) -> None:
        self.message = message
        self.topic, self.slide = remedy

    @property
    def lesson(self) -> str:
        """The file name of the lesson."""
        return next(originals().glob(f"[0-9][0-9]_{self.topic}.ipynb")).name
