"""Runs an unedited script, and moves its loops into compiled code as they prove worth it.

`instrument` puts hooks around loops and at the start of functions. Each hook belongs to one of the
`sites`. The `sampler` measures where time goes, `pace` decides when a site switches, and `outline`
cuts a loop out as a function for the JIT.
"""
