package dev.weft.internal.env;

/** Work whose environment is settled, so that a simulation does not take it over even if its thread submits it. */
public interface PlacedWork extends Runnable {}
