"""The thresholds of hearing, each with its reason. A name ends with its unit.

A frame is 10 ms. A level is an amplitude, and a ratio compares two levels, so 2 is 6 dB. A probability is
Silero's, and a chance is the fitted model's. A share is a part of the recogniser's vote, and a factor
multiplies one. The room's floor is the level of its quiet moments, and its high is that of its loud ones.
"""

# Finding a voice.
ONSET_PROBABILITY = 0.25  # an utterance begins; low, because a short "no" never gets far above it
VOICED_PROBABILITY = 0.2  # it goes on; a little lower again, so that a voice does not flicker
CLEAR_PROBABILITY = 0.45  # below this the sound may be a cough or a dish
FAINTEST_LEVEL = 0.001  # a whisper across the room is still above this
SILENT_LEVEL = 0.0007  # no voice is this faint, so Silero need not run
SILENT_FRAMES = 30  # it stops after this much silence, which is longer than any gap inside a word
HUM_LEVEL = 0.01  # paused or asleep, Silero skips a hum under this; on the road, skipping lost wake words
HUM_FRAMES = 100  # it must last this long, so that skipping saves more than restarting costs
HUM_SWELL_RATIO = 2.2  # to its quietest moment: a fan's swell stays under this, and a voice does not
RESTART_FRAMES = 400  # left running in steady noise, Silero drifts until it misses half of all short words
SPEECH_BAND_HZ = (300, 7000)  # above a car's rumble, and high enough for an "s"
LAG_FRAMES = 25  # Silero may notice a voice this late

# Measuring the room.
RECENT_FRAMES = 400  # long enough to span a reader's pause, and soon over once the radio is off
MEMORY_FRAMES = 6000  # a programme's loudest moments come round within this
LEAST_ROOM_FRAMES = 20  # less than this says nothing about the room
HIGH_QUANTILE = 0.92  # the room's loud moments, but not one dropped spoon
FLOOR_QUANTILE = 0.25  # what is left between the words
VARYING_RATIO = 1.8  # of high to floor, which steady noise never reaches
ONE_VOICE_RATIO = 3.5  # of high to floor: one talker has gaps this deep, and a crowd has not
TALKING_FRACTION = 0.45  # of recent frames are voiced in talk; Silero takes less of music for a voice
RADIO_FRACTION = 0.15  # of the last minute: with more talk than this, something is on in the room
HEADROOM_RATIO = 1.15  # to the room's loudest moment so far, which it may yet exceed
BANG_RATIO = 2.6  # to the high: talk gets no louder, so anything more was a bang
LEAST_SURVEY_FRAMES = 130  # a recording needs this much beside its loudest voice to measure its room by
SURVEY_END_FRAMES, SURVEY_END_RATIO = 35, 1.8  # if both ends are this far under the high, the room is quiet

# Telling a player from the room.
STANDS_OUT_RATIO = 1.7  # to the high; a radio's own stresses seldom reach it
OVER_TALK_RATIO = (
    3.0  # to one talker's high: their loudest syllable stays under it, and a near child does not
)
SURELY_NEAR_RATIO = 1.3  # to the room's ceiling: less may be one loud syllable of the radio's
GAPS_QUANTILE, GAPS_RATIO = 0.1, 5.0  # words have gaps this deep, and a crowd's murmur has none
DISTANT_RATIO = 0.35  # to the players' level: brothers and sisters differ by less, and a radio by more
PLAYER_RATIO = 0.6  # to the quietest player's level: one child varies by this much
REPLIES_KEPT = 8  # their levels are enough to include the quietest player's
SHORT_REPLY_FRAMES = 130  # a word or two, which is never counted as the room's own talk
ATTEMPT_FRAMES = 170  # a slow "I think it's the wug"; anything longer that was not understood is talk
BLIP_FRAMES = 20  # a shorter sound with no word in it is a note of music
ASIDE_FRAMES = 250  # a voice that does not stand out is heard only if it is over by then
BEFORE_ASIDE_FRAMES = 35  # it must also follow a pause this long
ASIDE_RATIO = 4.0  # and be this far over the floor, as no voice in a crowd is

# Following a voice.
TAKEOVER_RATIO = 1.8  # to all before it: a player speaks into talk that was there first
NEW_VOICE_RATIO = 3.2  # the same for a voice that came out of quiet: more than a stressed word gains
NEW_VOICE_FRAMES = 250  # such a voice is taken for a player's for this long
TAKEOVER_FRAMES = 60  # a rise any sooner is one word swelling
SYLLABLE_FRAMES = 25  # the latest syllable is left out of the level that a rise is measured against
GOES_ON_RATIO = 1.2  # to the room: anything fainter does not keep an utterance open
RESUME_RATIO = 0.45  # to the loudest moment: after a gap, only a voice like the first continues it
MASKED_FRAMES = 30  # under music or a crowd, a word may go on for this long, and no longer
GAP_FRAMES = 6  # shorter dips are inside a word
FADED_RATIO = 0.02  # to the loudest moment: the rest is the room's echo

# Preparing the sound.
LEAD_IN_FRAMES = 45  # the recogniser needs to hear the room first
KEPT_PAUSE_FRAMES = 35  # a longer silence only costs time to decode
MARGIN_FRAMES = 8  # soft consonants lie this far outside a word's loud part
CLATTER_RATIO = 2.0  # to the floor: a louder frame is a clatter or a word, and must not be subtracted
MASKED_RATIO = 0.05  # of the high to the voice, at which the recogniser begins to miss words
NOISY_RATIO = 0.1  # of the floor to the voice, which hides the soft parts of a word
FILTER_RATIO = 0.05  # of the floor to the voice; below this, filtering does more harm than good
# The filter takes the room to be so many times its mean power, and turns it down no further than this.
CUT_IN_NOISE = 1.0, 0.2  # deeper cuts leave artefacts that harm the recogniser more than the noise did
CUT_IN_TALK = 3.0, 0.1  # another voice harms it more than artefacts do
CUT_BESIDE_WORDS = 10.0, 0.03  # there the room's own words must not be made out at all
SMOOTHING_FRACTION = 0.9  # of the filter carries over from frame to frame; with less, it twitters
BEST_LEVEL = 0.2  # the model does not normalise loudness, and hears faint speech worse
MOST_GAIN_RATIO = 10.0  # beyond this it is the microphone's hiss that is raised
TOO_LOUD_RATIO = 3.0  # to the best level, at which decoding starts again with less gain
NARROW_RATIO = 0.04  # of the band over 4.4 kHz to that under 3.4 kHz; no voice or room falls so steeply
FILL_RATIO = 0.4  # to the highest band that a telephone leaves: about what a voice has above it

# Ending a turn.
CHECK_FRAMES = 9  # the words are checked after this much quiet, as in the gap inside "tractor"
NOISY_CHECK_FRAMES = 14  # later in noise, which hides a word's soft ends
DECODING_FRAMES = 3  # a check takes about this long, and so begins this much sooner
STILL_SPEAKING_FRAMES = 18  # a player counts as speaking through a gap this long
RECONSIDER_FRAMES = 25  # by now a second opinion is worth its cost
PAUSE_FRAMES = 45  # longer than the gaps between a child's words
THINKING_FRAMES = 260  # after "I think it's the", a child may well take this long
SETTLE_FRAMES = 20  # decoding starts this late, when the voice's loudness is known
RESUMED_FRAMES = 8  # less voice than this after an early verdict is only the release of a last consonant
NEW_WORD_FRAMES = 40  # more voice than this is more than the rest of a word
BATCH_FRAMES = 10  # each call into Vosk has a cost of its own
CHECK_BUDGET_FRAMES = 450  # a wasted check means decoding again, so a long speech gets only so many
CUT_AT_GAP_FRAMES, CUT_FRAMES = 700, 1000  # endless talk is cut at the next gap, or failing that anywhere

# Decoding.
MOST_TRANSCRIPTS = 30  # further ones have no share to speak of
FIRST_PITCH, SECOND_PITCH = 0.95, 0.88  # the model learnt from adults, and a lowered child is nearer to them
ADAPTED_FRAMES = 200  # in a longer utterance the model adapts to the speaker as it goes

# Counting the vote. A stray word is one that is no part of any expected reply.
TEMPERATURE = 2.0  # divides the scores, because the model is far surer of itself than it should be
SECOND_PASS_SHARE = 0.6  # the second pass has adapted to the speaker
EMPTY_SCORE = -4.0  # added to the score of an empty transcript, since Silero heard a voice
SHORT_WORDS = 2  # an answer and its "the"
TALK_WORDS = 2  # this many stray words are talk; a reply can have one by mishearing
RAMBLE_WORDS = 5  # among this many stray words the recogniser finds an answer by chance
LONG_WORDS = 12  # no child wraps an answer in so many
DOUBTFUL_FACTOR = 0.2  # a vote for an answer in a jumble can tip the balance, and never suffice
MID_SENTENCE_FACTOR = 1 / 3  # it is worth less again where the sentence goes on after the answer
COMMAND_FACTOR = 1 / 3  # where a word could be either, an answer beats any command but "stop"
MAJORITY_SHARE = 0.6  # of a reply's votes must agree on a detail
PROMISING_SHARE = 0.05  # talk is costly to decode twice, so it must show this much of a reply
CERTAIN_SHARE, CERTAIN_IN_TALK_SHARE = 0.7, 0.9  # above these a second pass changes nothing
MOVE_POWER = 4  # on the shares of a game's own sentences, which are said back and cost nothing if misheard
NO_MOVE_FACTOR = 0.1  # for a sentence that fits none of the game's patterns

# The chance that an answer needs. What is at stake sets it.
WORD_CHANCE = {"free": 0.55, "normal": 0.6, "costly": 0.7}
NARROW_CHANCE = 0.08  # added through a telephone band, whose filled-in top can pass for "sh"
UNCLEAR_CHANCE = 0.15  # added for a sound that Silero doubts was a voice
SENTENCE_CHANCE = 0.7  # most sentences are not meant for the host
ASK_CHANCE, ASK_SENTENCE_CHANCE = 0.15, 0.5  # for "did you say...?"
WHOLE_CHANCE = 0.9  # to end the turn at the first gap, with no other pass
CERTAIN_CHANCE = 0.97  # above this the answers-only pass changes nothing

# Accepting what the model does not cover.
LEAD_FACTOR = 2.3  # times the share of a command or a denial, or an answer is a toss-up
JUMBLE_FACTOR = 2.0  # an answer whose doubtful votes outweigh its others by more is only asked back
TWO_WORD_SHARE = 0.55  # an answer after one stray word is often the end of a longer word
PHRASE_COMMAND_SHARE = 0.35  # a command of several words
WORD_COMMAND_SHARE = 0.6  # there are so many commands of one word that one resembles any mumble
STOP_SHARE = 0.3  # stopping by mistake costs less than talking on
MUFFLED_STOP_SHARE = 0.13  # in poor sound its "s" is lost, and it shares the vote with "top" and "dog"
ASIDE_SHARE = 0.2  # for a voice that did not stand out, which may be the radio's
UNCLEAR_SHARE = 0.6  # for a command in a sound that Silero doubts was a voice
WAKE_SHARE = 0.7  # asleep, the host hears a whole day's talk
STRICT_SHARE = 0.15  # added for all commands but "stop", where a radio or passengers may be talking
WHOLE_WORD_SHARE, WHOLE_SENTENCE_SHARE = 0.35, 0.6  # with this much, the turn ends at the first gap
WAIT_WORD_SHARE, WAIT_SENTENCE_SHARE = 0.35, 0.12  # "unfinished" needs little: waiting beats interrupting

# Asking "did you say...?"
ASK_ASIDE_SHARE = 0.05  # where others are talking, a word is less often meant for the host
ASK_UNCLEAR_SHARE = 0.12  # a sound that Silero doubts was a voice is seldom a command
ASK_STOP_SHARE, ASK_MUFFLED_STOP_SHARE = 0.08, 0.01  # a missed "stop" is worse than a needless question
ASK_COMMAND_SHARE = 0.2  # a mumble is seldom a command

# Learning a player's words.
EXAMPLES_KEPT = 3  # of each word, the latest: a voice changes as a child tires
MOST_EXAMPLES = 600  # in all, which is about 4 MB on disk
MOST_REJECTIONS = 2  # one may be only a change of mind
LONGEST_WORD_FRAMES = 160  # anything longer is more than one word
SHORTEST_WORD_FRAMES = 8  # anything shorter is a click
WORD_EDGE_RATIO = 0.1  # to the loudest moment: a word is cut out here, which leaves the room's echo behind
CEPSTRA_FACTOR = 0.5  # their distances vary twice as much as the encoder's
OTHER_WORD_DISTANCE = 0.5  # the usual one between two different words
STEP_DISTANCE = 0.06  # an example counts for its word when it is this much nearer than the others
