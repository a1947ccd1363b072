package dev.weft.internal.env;

/** Marks a thread that must never wait, because it is the only one that can do its work: an event loop's, for one. */
public interface NonBlockingThread {}
