package dev.weft.internal;

/** Work whose environment is settled, so that a simulation does not take it over even if its thread submits it. */
public interface Placed extends Runnable {}
