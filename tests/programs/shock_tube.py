"""Sod's shock tube, ported line by line from Fortran: a common block, flags and 1-based loops."""

from math import *

SMALL = 60

GAMMA = 1.4
CFL = 0.8
NGHOST = 1


class Common:
    pass


C = Common()


def INIT(NX):
    C.NX = NX
    C.DX = 1.0 / NX
    C.TIME = 0
    C.U = [[0] * (NX + 2) for K in range(4)]
    C.F = [[0.0 for I in range(NX + 2)] for K in range(4)]
    for I in range(1, NX + 1):
        X = (float(I) - 0.5) * C.DX
        if X < 0.5:
            RHO = 1
            P = 1
        else:
            RHO = 0.125
            P = 0.1
        C.U[1][I] = RHO
        C.U[3][I] = P / (GAMMA - 1)


def PRIM(I, W):
    W[1] = C.U[1][I]
    W[2] = C.U[2][I] / W[1]
    W[3] = (GAMMA - 1.0) * (C.U[3][I] - 0.5 * W[1] * pow(W[2], 2))
    if W[3] <= 0.0:
        return -1
    W[4] = sqrt(GAMMA * W[3] / W[1])
    return 0


def FLUXES():
    WL = [None] * 5
    WR = [None] * 5
    SMAX = -1.0e30
    I = 0
    while I <= C.NX:
        IERR = PRIM(I, WL) + PRIM(I + 1, WR)
        if IERR != 0:
            print(' NEGATIVE PRESSURE IN CELL %5d' % I)
            raise SystemExit(1)
        S = max(fabs(WL[2]) + WL[4], fabs(WR[2]) + WR[4])
        if S > SMAX: SMAX = S
        FL = (0, WL[1] * WL[2], WL[1] * WL[2] ** 2 + WL[3], WL[2] * (C.U[3][I] + WL[3]))
        FR = (0, WR[1] * WR[2], WR[1] * WR[2] ** 2 + WR[3], WR[2] * (C.U[3][I + 1] + WR[3]))
        for K in 1, 2, 3:
            C.F[K][I] = 0.5 * (FL[K] + FR[K]) - 0.5 * S * (C.U[K][I + 1] - C.U[K][I])
        I = I + 1
    return SMAX


def setup(size):
    return size, 0.2


def run(NX, TEND):
    INIT(NX)
    NSTEP = 0
    IDONE = 0
    while not IDONE:
        for K in range(1, 4):
            C.U[K][0] = C.U[K][NGHOST]
            C.U[K][-1] = C.U[K][NX]
        DT = CFL * C.DX / FLUXES()
        if C.TIME + DT >= TEND:
            DT = TEND - C.TIME
            IDONE = 1
        for K in range(1, 4):
            for I in range(NX, 0, -1):
                C.U[K][I] -= DT / C.DX * (C.F[K][I] - C.F[K][I - 1])
        C.TIME += DT
        NSTEP += 1
        if NSTEP % 10 == 0 or IDONE == True:
            print(' STEP%6i  T=%12.5E  DT=%10.3e  MASS=%9.6f' % (NSTEP, C.TIME, DT, sum(C.U[1][1:-1]) * C.DX))
    LINE = ''
    for I in range(1, NX + 1, int(ceil(NX / 6))):
        LINE = LINE + str(round(C.U[1][I], 4)).rjust(9)
    print(LINE)
    return NSTEP


def report(NSTEP, NX, TEND):
    return '%d %r' % (NSTEP, C.U[1][NX // 2])
