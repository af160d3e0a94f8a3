from time import monotonic, sleep


def eventually(condition, seconds=60):
    deadline = monotonic() + seconds
    while not condition():
        if monotonic() > deadline:
            return False
        sleep(0.05)
    return True
