"""The Ruminating Reader (Gong and Bowman, 2017), with its data and scoring."""
