"""A correlation or covariance matrix as the input, in place of rows."""

import numpy as np
import pytest
from support import close

import composite_index as ci


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1\nb,.5,1\nc,-.25,.1,1\n",
        "Table 2\n\nx;a;b;c\na;1;0,5;-0,25\nb;;1;0,1\nc;;;1\nNote: n = 40\n",
        "Variable\t1\t2\t3\n1. a\t—\n2. b\t.50**\t—\n3. c\t−.25*\t.10\t—\n",
        ",a,b\nb,.5\nc,-.25,.1\nN = 40\n",
        "a,b,c\na,1,.5,-.25\nb,.5,1,.1\nc,-.25,.1,1\n",
    ],
)
def test_a_matrix_as_papers_print_it(text, saved):
    analysis = ci.pca(saved(text), from_matrix=True, observations=40)
    close(analysis.correlation.loc[list("abc")], [[1, 0.5, -0.25], [0.5, 1, 0.1], [-0.25, 0.1, 1]])
    close(analysis.bartlett.chi2, -(39 - 11 / 6) * np.log(np.linalg.det(analysis.correlation)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,1,.5\nb,.3,1\n", "not symmetric"),
        (",a,b,c\na,1\nb,.9,1\nc,-.9,.9,1\n", "not positive semi-definite"),
        (",a,b,c\na,1,.5,.2\nb,.5,1,.1\n", "not a square matrix"),
        ("1,.5,.3\n.5,1,.4\n.3,.4,1\n", "no names"),
        (",a,b\na,1\nb,1.01,1\n", "correlation above 1"),
        (",a,b\nb,1,.5\na,.5,1\n", "same order"),
        (",a,b\na,1,half\nb,.5,1\n", '"half" is not a number'),
    ],
)
def test_a_bad_matrix_is_refused_by_name(text, message, saved):
    with pytest.raises(ci.DataError, match=message):
        ci.pca(saved(text), from_matrix=True)
