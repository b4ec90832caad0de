class Model:
    pass


def load(path):
    raise NotImplementedError
