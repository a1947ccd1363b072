package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Coroutine;
import dev.weft.Coroutine.State;
import dev.weft.examples.GameScript.Action;
import dev.weft.examples.GameScript.World;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GameScriptTest {
    private final Coroutine<World, Action> guard = GameScript.guard();
    private int place;

    private String play(int frames, int player) {
        List<String> actions = new ArrayList<>();
        for (int i = 0; i < frames; i++) {
            Action action = guard.resume(new World(place, player));
            place += action.step;
            actions.add(action.name());
        }
        return String.join(" ", actions);
    }

    @Test
    void patrolsOneStepAFrameUntilThePlayerIsNear() {
        assertThat(play(8, 11)).isEqualTo("RIGHT RIGHT RIGHT RIGHT WAIT WAIT LEFT LEFT");
        assertThat(play(4, 4)).isEqualTo("SHOUT RIGHT RIGHT CATCH");
        assertThat(guard.state()).isEqualTo(State.DONE);
    }

    @Test
    void lookingAheadDoesNotMoveTheGuard() {
        play(1, 7);
        assertThat(GameScript.wouldBeSeen(guard, new World(place, 7), 3)).isFalse();
        assertThat(GameScript.wouldBeSeen(guard, new World(place, 7), 4)).isTrue();
        assertThat(play(4, 7)).isEqualTo("RIGHT RIGHT RIGHT SHOUT");
    }
}
