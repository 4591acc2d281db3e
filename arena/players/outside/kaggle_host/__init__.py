"""The program that runs a Kaggle agent. kaggle_players.cpp joins its parts into one text."""
