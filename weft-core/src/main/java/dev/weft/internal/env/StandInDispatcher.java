package dev.weft.internal.env;

import java.util.concurrent.Executor;

/** What an {@link Environment} runs tasks on in place of a real dispatcher. */
public interface StandInDispatcher extends Executor {
    /** The dispatcher that it stands for. */
    Executor dispatcher();
}
