"""DESlib, with the one method that scikit-learn has since removed."""

from deslib.base import BaseDS
from deslib.dcs import MCB, OLA, APriori
from deslib.des import DESP, KNORAE, KNORAU, METADES
from sklearn.utils.validation import validate_data

BaseDS._validate_data = validate_data
DESLIB = {
    "a_priori": APriori,
    "mcb": MCB,
    "ola": OLA,
    "des_p": DESP,
    "knora_e": KNORAE,
    "knora_u": KNORAU,
    "meta_des": METADES,
}
