"""Rumours on a growing network, as a quick script: bare dicts, sets and one-liners."""

import random as rnd
from collections import Counter, deque
from itertools import combinations

SMALL = 120
PARAMS = {'m': 2, 'spread': .35, 'forget': .15, 'rewire': .1, 'label': 'baseline', 'verbose': False}


def grow(n, m):
    G = {i: set() for i in range(m + 1)}
    for u, v in combinations(G, 2):
        G[u].add(v); G[v].add(u)
    stubs = [u for u in G for _ in G[u]]
    for new in range(m + 1, n):
        picks = set()
        while len(picks) < m: picks.add(rnd.choice(stubs))
        G[new] = picks
        for old in picks:
            G[old] |= {new}
            stubs += [old, new]
    return G


def edges(G):
    return {tuple(sorted((u, v))) for u, nbrs in G.items() for v in nbrs}


def rewire(G, p):
    for u, v in list(edges(G)):
        if rnd.random() < p and (free := G.keys() - G[u] - {u}):
            w = rnd.choice(sorted(free))
            G[u].discard(v); G[v].discard(u)
            G[u].add(w); G[w].add(u)


def clustering(G, u):
    k = len(G[u])
    return sum(len(G[u] & G[v]) for v in G[u]) / (k * (k - 1)) if k > 1 else 0


def hops(G, source):
    dist, todo = {source: 0}, deque([source])
    while todo:
        u = todo.popleft()
        for v in G[u]:
            if v not in dist:
                dist[v] = dist[u] + 1
                todo.append(v)
    return dist


def components(nodes, links):
    parent = {u: u for u in nodes}

    def find(u):
        if parent[u] != u: parent[u] = find(parent[u])
        return parent[u]

    for u, v in links: parent[find(u)] = find(v)
    groups = {}
    for u in nodes: groups.setdefault(find(u), []).append(u)
    return sorted(map(len, groups.values()))[::-1]


def gossip(G, seed, spread, forget, **_):
    who = {u: dict(state='ignorant', heard=None, source=None) for u in G}
    who[seed].update(state='spreader', heard=0)
    t = 0
    while active := [u for u, d in who.items() if d['state'] == 'spreader']:
        t += 1
        for u in active:
            for v in G[u]:
                if who[v]['state'] == 'ignorant' and rnd.random() < spread:
                    who[v] = {**who[v], 'state': 'spreader', 'heard': t, 'source': u}
            if rnd.random() < forget: who[u]['state'] = 'stifler'
        if PARAMS['verbose']: print(t, active)
    return who


def setup(size):
    return size, PARAMS


def run(n, params):
    G = grow(n, params['m'])
    rewire(G, params['rewire'])
    hub = max(G, key=lambda u: (len(G[u]), -u))
    who = gossip(G, hub, **params)
    dist = hops(G, hub)
    delay = [d['heard'] - dist[u] for u, d in who.items() if d['heard'] is not None]
    print(params['label'].title().center(20, '-'))
    print('states', dict(Counter(d['state'] for d in who.values())))
    print('clustering %.4f, mean delay %.2f' % (sum(clustering(G, u) for u in G) / n, sum(delay) / len(delay)))
    return components(list(G), [e for e in edges(G) if rnd.random() < .4])[:5], who[n - 1]


def report(result, n, params):
    return str(result)
