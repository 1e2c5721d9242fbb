"""Stories, told at bedtime and between the games of a journey. The plots are data, in prompts/stories."""
