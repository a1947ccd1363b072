package dev.weft.integration.tools;

import static org.assertj.core.api.Assertions.assertThat;

/** How a command ended, and what it printed, with LF line ends. */
public record Outcome(int status, String out, String err) {
    public Outcome {
        out = out.replace("\r\n", "\n");
        err = err.replace("\r\n", "\n");
    }

    /** The standard output of a command that must have succeeded. */
    public String output() {
        assertThat(status).as("exit status, after printing:%n%s%s", out, err).isZero();
        return out;
    }

    /** The standard error of a command that must have refused its input. */
    public String refusal() {
        assertThat(status).as("exit status, after printing:%n%s%s", out, err).isEqualTo(1);
        assertThat(err).doesNotContain("\tat ");
        return err;
    }
}
