"""panel serve apps/explorer.py"""

from imbalance_explorer.app.views.server import served_app

served_app().servable()
