"""The Ising model, as a student writes it: NumPy everywhere, globals, and a plot behind a flag."""

import numpy as np
from numpy.random import rand, randint

SMALL = 12

J = 1
H = 0
showPlots = False
accepted = 0
attempts = 0


def initialState(N):
    state = 2*np.random.randint(2, size=(N, N)) - 1
    return state


def neighbourSum(config, a, b):
    N = config.shape[0]
    return config[(a+1) % N, b] + config[a, (b+1) % N] + config[a-1][b] + config[a][b-1]


def mcMove(config, beta):
    global accepted, attempts
    N = len(config)
    for i in range(N):
        for j in range(N):
            a = randint(0, N)
            b = randint(0, N)
            s = config[a, b]
            cost = 2*s*(J*neighbourSum(config, a, b) + H)
            attempts = attempts + 1
            if cost < 0:
                s *= -1
                accepted += 1
            elif rand() < np.exp(-cost*beta):
                s *= -1
                accepted += 1
            config[a, b] = s
    return config


def calcEnergy(config):
    energy = 0
    for i in range(len(config)):
        for j in range(len(config)):
            energy += -J*neighbourSum(config, i, j)*config[i, j]
    return energy/4.


def calcMag(config):
    mag = np.sum(config)
    return mag


def setup(size):
    return size, 8


def run(sweeps, N):
    nt = 5
    T = np.linspace(1.5, 3.3, nt)
    E, M, C, X = np.zeros(nt), np.zeros(nt), np.zeros(nt), np.zeros(nt)
    n1, n2 = 1.0/(sweeps*N*N), 1.0/(sweeps*sweeps*N*N)

    for tt in range(nt):
        E1 = M1 = E2 = M2 = 0
        config = initialState(N)
        iT = 1.0/T[tt]
        history = []

        for i in range(sweeps):
            mcMove(config, iT)

        for i in range(sweeps):
            mcMove(config, iT)
            Ene = calcEnergy(config)
            Mag = calcMag(config)
            history.append(abs(Mag))
            E1 = E1 + Ene
            M1 = M1 + Mag
            M2 = M2 + Mag*Mag
            E2 = E2 + Ene**2

        E[tt] = n1*E1
        M[tt] = n1*M1
        C[tt] = (n1*E2 - n2*E1*E1)*iT**2
        X[tt] = (n1*M2 - n2*M1*M1)*iT
        history = np.array(history)
        print("T =", round(T[tt], 2), " <|M|> =", np.mean(history), "+-", np.std(history))

        if showPlots:
            import matplotlib.pyplot as plt
            plt.imshow(config, cmap="gray")
            plt.title("T = " + str(T[tt]))
            plt.show()

    print("acceptance: {:.1%}".format(accepted/attempts))
    return E, M, C, X


def report(result, sweeps, N):
    return str([column.tolist() for column in result])
