//! Studies of the timestep: sweeps and the search for the largest good step.
