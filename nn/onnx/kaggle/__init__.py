"""The parts of an exported Kaggle agent. agent.cpp joins them into one file."""
